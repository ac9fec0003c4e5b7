package org.fujizuka.bridge.rank;

import org.fujizuka.mpi.internal.library.RankServices;

/** A rank's virtual clock as its process sees it: readings, sleeps and measured computation. */
public final class RankClock {
  private static final double PICOS_PER_NANO = 1e3;

  private final RankServices services;
  private final double factor;
  private final long startPs;
  private long pendingPs;
  private boolean declared;
  private boolean frozen;

  /** {@code factor} is the virtual seconds for each second of the host's processor time. */
  RankClock(RankServices services, double factor) {
    this.services = services;
    this.factor = factor;
    startPs = services.nowPs();
  }

  public long startPs() {
    return startPs;
  }

  /**
   * Charges the processor time that was used before a call. A call that declares a time replaces
   * the measured time both before and after it.
   */
  void chargeCpuTime(long cpuNanos, boolean declares) {
    pendingPs +=
        declares || declared ? 0 : (long) (Math.max(0, cpuNanos) * PICOS_PER_NANO * factor);
    declared = declares;
    if (pendingPs > 0 && !frozen) {
      long due = pendingPs;
      pendingPs = 0;
      services.compute(due);
    }
  }

  boolean isFrozen() {
    return frozen;
  }

  public void pass(long picos) {
    if (frozen) {
      pendingPs += picos;
    } else {
      services.compute(picos);
    }
  }

  /**
   * Runs code in the middle of a collective, where the rank cannot wait. Its time is charged at the
   * next call.
   */
  public void whileFrozen(Runnable code) {
    frozen = true;
    try {
      code.run();
    } finally {
      frozen = false;
    }
  }

  public long readPs() {
    return services.readClockPs(!frozen);
  }
}
