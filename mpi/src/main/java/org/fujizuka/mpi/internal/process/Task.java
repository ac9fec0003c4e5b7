package org.fujizuka.mpi.internal.process;

import org.jspecify.annotations.Nullable;

/**
 * A part of a rank's work as a state machine. Between its steps the rank has no stack. A step may
 * still block, and has a fiber for as long.
 */
public abstract class Task {
  /** The task that goes on when this one has ended. */
  @Nullable Task caller;

  boolean isOver;

  /**
   * Does the next step, and returns whether there are more. As its last act it may begin one wait
   * of {@link Tasks}, or other tasks. The next step follows when those are over.
   */
  protected abstract boolean step();

  /** Reads what the next step will need, and changes nothing. The result is arbitrary. */
  protected int prefetch() {
    return 0;
  }

  /** A task whose first step begins a wait, and whose second follows it. */
  public static Task twoSteps(Runnable first, Runnable second) {
    return new TwoSteps(first, second);
  }

  private static final class TwoSteps extends Task {
    private @Nullable Runnable first;
    private final Runnable second;

    TwoSteps(Runnable first, Runnable second) {
      this.first = first;
      this.second = second;
    }

    @Override
    protected boolean step() {
      Runnable begin = first;
      first = null;
      (begin == null ? second : begin).run();
      return begin != null;
    }
  }
}
