package org.fujizuka.mpi.internal;

import org.fujizuka.config.MpiCosts;
import org.fujizuka.config.Picos;
import org.fujizuka.config.Processor;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.internal.transport.Endpoint;
import org.fujizuka.mpi.internal.transport.Fabric;

/** The clock that a Java program reads, and the computation that it declares. */
final class RankClock {
  /** More readings than this of one instant are a loop that waits for the clock to move. */
  private static final int FREE_READINGS = 1_000;

  private final MpiProcess process;
  private long lastReadingPs;
  private int sameReadings;
  private double nodeFlopsPerSecond;

  RankClock(MpiProcess process) {
    this.process = process;
  }

  double seconds() {
    Endpoint endpoint = process.endpoint();
    sameReadings = endpoint.clockPs() == lastReadingPs ? sameReadings + 1 : 0;
    if (sameReadings > FREE_READINGS) {
      process.waits().compute(endpoint.fabric().costs().pollPs() * (sameReadings / FREE_READINGS));
    }
    process.waits().readClock();
    lastReadingPs = endpoint.clockPs();
    return Picos.toSeconds(process.jobPs());
  }

  void compute(double seconds) {
    process.requireOwner("Mpi.compute");
    process.waits().compute(Picos.ofSeconds(amount(seconds, "seconds")));
  }

  void compute(double flops, double bytes) {
    Fabric fabric = process.library().fabric();
    Processor processor = fabric.machine().processor();
    int node = process.endpoint().node();
    int ranks = fabric.placement().ranksOn(node);
    if (nodeFlopsPerSecond == 0) {
      nodeFlopsPerSecond = fabric.booking().flopsPerSecond(node);
    }
    int threads =
        (fabric.costs().oneSidedProgress() == MpiCosts.OneSidedProgress.THREAD ? ranks : 0)
            + (process.usesAcp() ? ranks : 0);
    // A rank that has one core shares it with its thread.
    double flopsSeconds =
        amount(flops, "flops")
            / (nodeFlopsPerSecond * Math.max(0.5, 1 - threads / (double) processor.cores()));
    double memorySeconds = amount(bytes, "bytes") / processor.memoryBytesPerSecond();
    float[] shares = process.role().cohort().shares();
    int own = 2 * process.worldRank();
    compute(
        shares.length == 0
            ? ranks * Math.max(flopsSeconds, memorySeconds)
            : Math.max(flopsSeconds / shares[own], memorySeconds / shares[own + 1]));
  }

  private static double amount(double value, String unit) {
    if (!(value >= 0)) {
      throw new MpiException("Mpi.compute was given " + value + " " + unit + ". Give 0 or more");
    }
    return value;
  }
}
