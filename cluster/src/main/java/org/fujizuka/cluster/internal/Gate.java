package org.fujizuka.cluster.internal;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** A launch's horizon for the threads of one JVM. The first to pass it asks for all. */
final class Gate {
  private final Horizon horizon;
  private final Lock lock = new ReentrantLock();
  private volatile long openUntilPs = -1;

  Gate(Horizon horizon) {
    this.horizon = new RememberedHorizon(horizon);
  }

  /** Whether the launch may go on to a window that starts then. */
  boolean admits(long picos) {
    if (picos <= openUntilPs) {
      return true;
    }
    lock.lock();
    try {
      openUntilPs = horizon.reach(picos);
      return picos <= openUntilPs;
    } finally {
      lock.unlock();
    }
  }
}
