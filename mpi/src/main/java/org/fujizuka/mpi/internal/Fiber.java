package org.fujizuka.mpi.internal;

import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;
import org.jspecify.annotations.Nullable;

/**
 * A rank's call stack, which can be put aside in the middle of a call. It is the only user of the
 * JDK's continuations, which resume about a hundred times faster than a virtual thread.
 */
final class Fiber extends Continuation {
  private static final ContinuationScope SCOPE = new ContinuationScope("rank");

  private final MpiProcess process;

  Fiber(MpiProcess process, Runnable body) {
    super(SCOPE, body);
    this.process = process;
  }

  /** The process whose program is calling, if any. */
  static @Nullable MpiProcess currentProcess() {
    return Continuation.getCurrentContinuation(SCOPE) instanceof Fiber fiber ? fiber.process : null;
  }

  /** Returns from {@link #run}; the next {@code run} returns from here. */
  static void pause() {
    Continuation.yield(SCOPE);
  }

  @Override
  protected void onPinned(Pinned reason) {
    throw process.cannotBlock(
        "in a static initialiser or under native code. Move the call into main");
  }
}
