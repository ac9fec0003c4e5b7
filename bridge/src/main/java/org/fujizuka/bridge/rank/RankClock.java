package org.fujizuka.bridge.rank;

import org.fujizuka.mpi.internal.RankServices;

/** A process's virtual time: its readings, its sleeps and, if that is measured, its computation. */
public final class RankClock {
  private static final double PICOS_PER_NANO = 1e3;

  private final RankServices services;
  private final double factor;
  private final long startPs;
  private long pendingPs;
  private boolean declared;
  private boolean frozen;

  /** {@code factor} is the virtual time for each second of the processor's. */
  public RankClock(RankServices services, double factor) {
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
  public void chargeCpuTime(long cpuNanos, boolean declares) {
    pendingPs +=
        declares || declared ? 0 : (long) (Math.max(0, cpuNanos) * PICOS_PER_NANO * factor);
    declared = declares;
    if (pendingPs > 0 && !frozen) {
      long due = pendingPs;
      pendingPs = 0;
      services.compute(due);
    }
  }

  public boolean isFrozen() {
    return frozen;
  }

  public void pass(long picos) {
    if (frozen) {
      pendingPs += picos;
    } else {
      services.compute(picos);
    }
  }

  /** For code that runs in the middle of a collective, where the rank cannot wait. */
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
