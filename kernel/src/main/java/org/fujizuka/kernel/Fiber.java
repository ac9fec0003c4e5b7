package org.fujizuka.kernel;

import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;
import org.jspecify.annotations.Nullable;

/**
 * A call stack that can be suspended in the middle of a call, so that blocking code can wait in
 * virtual time. It must always run on the same thread. This is the only user of the JDK's
 * continuations, which resume about a hundred times faster than a virtual thread.
 */
public final class Fiber extends Continuation {
  /** The simulated process that a fiber runs for. */
  public interface Owner {
    /** The exception for a fiber that tried to pause where the JVM cannot suspend it. */
    RuntimeException cannotBlock(String where);
  }

  private static final ContinuationScope SCOPE = new ContinuationScope("rank");

  private final Owner owner;

  public Fiber(Owner owner, Runnable body) {
    super(SCOPE, body);
    this.owner = owner;
  }

  /** The owner of the fiber that is calling, or null outside any fiber. */
  public static <T extends Owner> @Nullable T owner(Class<T> type) {
    return Continuation.getCurrentContinuation(SCOPE) instanceof Fiber fiber
        ? type.cast(fiber.owner)
        : null;
  }

  /** Suspends the calling fiber: its {@link #run} returns, and the next one continues from here. */
  public static void pause() {
    Continuation.yield(SCOPE);
  }

  @Override
  protected void onPinned(Pinned reason) {
    throw owner.cannotBlock(
        "in a static initialiser or under native code. Move the call into main");
  }
}
