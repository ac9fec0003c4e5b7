package org.fujizuka.runtime.hosts;

import java.util.concurrent.CancellationException;

/** Turns an interrupt of any wait into the cancellation of the run. */
public final class Interrupts {
  private Interrupts() {}

  /** Sets the thread's interrupt flag again, and returns the exception to throw. */
  public static CancellationException cancellation() {
    Thread.currentThread().interrupt();
    return new CancellationException("the run was interrupted");
  }
}
