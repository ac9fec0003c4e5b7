package org.fujizuka.bridge.posix;

import org.fujizuka.mpi.internal.RankServices;
import org.fujizuka.protocol.Notice;

/** A process's virtual time: its readings, its sleeps and, if that is measured, its computation. */
public final class Clock {
  /**
   * This many readings in a row each take as long as a poll. Then the step grows with their number.
   */
  private static final int PLAIN_READINGS = 1_000;

  private static final int READINGS_TO_WARN = 10_000;
  private static final double PICOS_PER_NANO = 1e3;

  private final RankServices services;
  private final double factor;
  private final long startPs;
  private long lastReadingPs = -1;
  private long readings;
  private long owedPs;
  private boolean declared;
  private boolean stopped;

  /** {@code factor} is the virtual time for each second of the processor's. */
  public Clock(RankServices services, double factor) {
    this.services = services;
    this.factor = factor;
    startPs = services.nowPs();
  }

  public long startPs() {
    return startPs;
  }

  /**
   * Charges the processor time before a call. Time that is declared stands for that on both sides
   * of it.
   */
  public void account(long cpuNanos, boolean declares) {
    owedPs += declares || declared ? 0 : (long) (Math.max(0, cpuNanos) * PICOS_PER_NANO * factor);
    declared = declares;
    if (owedPs > 0 && !stopped) {
      long due = owedPs;
      owedPs = 0;
      services.compute(due);
    }
  }

  public boolean isStopped() {
    return stopped;
  }

  public void pass(long picos) {
    if (stopped) {
      owedPs += picos;
    } else {
      services.compute(picos);
    }
  }

  /** For code that runs in the middle of a collective, where the rank cannot wait. */
  public void whileStopped(Runnable code) {
    stopped = true;
    try {
      code.run();
    } finally {
      stopped = false;
    }
  }

  /** No two readings are the same, so that no program divides by zero or waits for ever. */
  public long readPs() {
    if (services.nowPs() != lastReadingPs) {
      readings = 0;
    } else if (!stopped) {
      services.compute(services.pollPs() * (1 + readings++ / PLAIN_READINGS));
    }
    if (readings == READINGS_TO_WARN) {
      services.notice(
          Notice.Kind.CLOCK_WATCHED,
          "it read the clock "
              + READINGS_TO_WARN
              + " times while no time passed, so it is taken to wait for the clock, and each"
              + " reading moves that further. If it times its own computation, run with --compute"
              + " measured.");
    }
    lastReadingPs = services.nowPs();
    return lastReadingPs;
  }
}
