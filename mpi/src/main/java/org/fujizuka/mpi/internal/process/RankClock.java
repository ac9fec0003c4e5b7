package org.fujizuka.mpi.internal.process;

import org.fujizuka.actors.statistics.RankLog;
import org.fujizuka.actors.statistics.TimeUse;
import org.fujizuka.config.hardware.Processor;
import org.fujizuka.config.mpi.MpiCosts;
import org.fujizuka.config.units.Picos;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.endpoint.TransportConfig;
import org.fujizuka.protocol.result.Notice;

/** The clock that a program reads, in any language, and the computation that it declares. */
public final class RankClock {

  private static final int READINGS_TO_WARN = 10_000;

  private final MpiProcess process;
  private long lastReadingPs = -1;
  private long readings;

  /** The brief work that has been counted since the last reading. */
  private long briefPs;

  private double nodeFlopsPerSecond;

  RankClock(MpiProcess process) {
    this.process = process;
  }

  public double seconds() {
    return Picos.toSeconds(process.equals(MpiProcess.current()) ? readPs(true) : process.jobPs());
  }

  /**
   * The time since the job began. No two readings are the same, so that no program divides by zero
   * or waits for ever.
   */
  public long readPs(boolean mayWait) {
    Endpoint endpoint = process.endpoint();
    boolean stood = endpoint.clockPs() == lastReadingPs + briefPs && isBrief(briefPs);
    readings = stood ? readings + 1 : 0;
    int plainReadings = endpoint.config().costs().polling().plainClockReadings();
    long pollPs = endpoint.config().costs().pollPs();
    if (readings > plainReadings && mayWait) {
      computeFor(Math.max(0, pollPs * (1 + readings / plainReadings) - briefPs));
    } else if (readings > 0) {
      endpoint.spend(Math.max(0, pollPs - briefPs));
    }
    if (readings == READINGS_TO_WARN) {
      endpoint.notice(
          Notice.Kind.CLOCK_WATCHED,
          () ->
              "it read the clock "
                  + READINGS_TO_WARN
                  + " times while no time passed, so it is taken to wait for the clock, and each"
                  + " reading moves that further. If it times its own computation, declare that, or"
                  + " in C and Fortran build it with the wrappers and run with --compute model.");
    }
    process.waits().readClock();
    lastReadingPs = endpoint.clockPs();
    briefPs = 0;
    return process.jobPs();
  }

  private boolean isBrief(long picos) {
    return picos < process.endpoint().config().costs().polling().leastWorkPs();
  }

  /**
   * Passes the time of work that a native program has counted. Every loop counts a little, so brief
   * work makes no event, and a loop that does no more than that between its polls or readings still
   * counts as waiting.
   */
  public void computeCounted(long picos) {
    if (isBrief(picos)) {
      computeBriefly(picos);
    } else {
      computeFor(picos);
    }
  }

  /** Passes the time of work that makes no event. */
  public void computeBriefly(long picos) {
    Endpoint endpoint = process.endpoint();
    boolean begun = endpoint.beginUse(TimeUse.COMPUTE);
    endpoint.spend(picos);
    endpoint.endUse(begun);
    briefPs += picos;
    RankLog log = process.context().log();
    if (log != null) {
      log.computedBriefly(picos, endpoint.clockPs());
    }
    if (endpoint.clockPs() - endpoint.nowPs() > Waits.MAX_LEAD_PS) {
      process.waits().sleep();
    }
  }

  public void compute(double seconds) {
    process.requireOwner("Mpi.compute");
    computeFor(Picos.ofSeconds(amount(seconds, "seconds")));
  }

  public void computeFor(long picos) {
    boolean begun = process.endpoint().beginUse(TimeUse.COMPUTE);
    try {
      // A sleep has begun another use, and loses nothing to noise.
      process.waits().compute(begun ? process.endpoint().withNoisePs(picos) : picos);
    } finally {
      process.endpoint().endUse(begun);
    }
  }

  /** The same as {@link #compute(double)}, as a task. */
  public Task computation(double seconds) {
    return spending(TimeUse.COMPUTE, Picos.ofSeconds(amount(seconds, "seconds")));
  }

  /** The same as {@link #computeCounted}, but it may begin a task for that. */
  public void beginCounted(long picos) {
    if (isBrief(picos)) {
      computeBriefly(picos);
    } else {
      process.tasks().begin(spending(TimeUse.COMPUTE, picos));
    }
  }

  /** A task that passes time outside MPI's calls, and counts it as this use. */
  public Task spending(TimeUse use, long picos) {
    return new Task() {
      private boolean waited;
      private boolean begun;

      @Override
      protected boolean step() {
        Endpoint endpoint = process.endpoint();
        if (waited) {
          endpoint.endUse(begun);
          return false;
        }
        waited = true;
        begun = use != TimeUse.MPI && endpoint.beginUse(use);
        process
            .tasks()
            .beginCompute(begun && use == TimeUse.COMPUTE ? endpoint.withNoisePs(picos) : picos);
        return true;
      }
    };
  }

  public void compute(double flops, double bytes) {
    TransportConfig config = process.launch().config();
    Processor processor = config.machine().processor();
    int node = process.endpoint().node();
    int ranks = config.placement().ranksOn(node);
    if (nodeFlopsPerSecond == 0) {
      nodeFlopsPerSecond = config.resources().flopsPerSecond(node);
    }
    int threads =
        (config.costs().oneSidedProgress() == MpiCosts.OneSidedProgress.THREAD ? ranks : 0)
            + (process.usesAcp() ? ranks : 0);
    // A rank that has one core shares it with its thread.
    double flopsSeconds =
        amount(flops, "flops")
            / (nodeFlopsPerSecond * Math.max(0.5, 1 - threads / (double) processor.cores()));
    double memorySeconds = amount(bytes, "bytes") / processor.memoryBytesPerSecond();
    float[] shares = process.appContext().form().shares();
    int own = 2 * process.worldRank();
    compute(
        shares.length == 0
            ? ranks * Math.max(flopsSeconds, memorySeconds)
            : Math.max(flopsSeconds / shares[own], memorySeconds / shares[own + 1]));
    process.endpoint().totals().declareWork(Math.round(flops), Math.round(bytes));
  }

  private static double amount(double value, String unit) {
    if (!(value >= 0)) {
      throw new MpiException("Mpi.compute was given " + value + " " + unit + ". Give 0 or more");
    }
    return value;
  }
}
