package org.fujizuka.runtime.hosts;

import java.util.concurrent.CancellationException;

/** An interrupt cancels a run, wherever it finds it waiting. */
public final class Interrupts {
  private Interrupts() {}

  /** Keeps the thread's interrupt for its caller, and returns what to throw. */
  public static CancellationException cancellation() {
    Thread.currentThread().interrupt();
    return new CancellationException("the run was interrupted");
  }
}
