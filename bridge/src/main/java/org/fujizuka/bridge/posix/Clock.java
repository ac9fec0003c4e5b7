package org.fujizuka.bridge.posix;

import org.fujizuka.mpi.internal.RankServices;

/** A process's virtual time: its readings, its sleeps and, if that is measured, its computation. */
public final class Clock {
  private static final double PICOS_PER_NANO = 1e3;

  private final RankServices services;
  private final double factor;
  private final long startPs;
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

  public long readPs() {
    return services.readClockPs(!stopped);
  }
}
