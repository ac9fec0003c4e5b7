package org.fujizuka.cli;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.fujizuka.jobs.Scratch;

/** Undoes what a run set up, in reverse order, when it ends and on Ctrl-C alike. */
final class Cleanup implements AutoCloseable {
  private final Deque<Runnable> steps = new ArrayDeque<>();
  private volatile boolean signalled;

  Cleanup() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::onSignal, "fujizuka-cleanup"));
  }

  /** Makes a thing and notes its undoing in one step, so that no signal can come between. */
  <T> T acquire(Supplier<T> make, Consumer<T> undo) {
    synchronized (this) {
      if (!signalled) {
        T made = make.get();
        steps.push(() -> undo.accept(made));
        return made;
      }
    }
    yieldToSignal();
    throw new IllegalStateException();
  }

  /** Undoes what a piece of work sets up, as soon as it has ended. */
  <T> T within(Supplier<T> work) {
    int kept = depth();
    T result = work.get();
    yieldToSignal();
    undo(kept);
    return result;
  }

  private synchronized int depth() {
    return steps.size();
  }

  private void onSignal() {
    signalled = true;
    undo(0);
    Scratch.removeAll();
    System.err.println("\nfujizuka: interrupted. The job's processes have been ended.");
  }

  /** After a signal, never returns: the JVM is about to exit, and a killed job has no result. */
  void yieldToSignal() {
    while (signalled) {
      LockSupport.park();
    }
  }

  private synchronized void undo(int kept) {
    while (steps.size() > kept) {
      steps.pop().run();
    }
  }

  @Override
  public void close() {
    yieldToSignal();
    undo(0);
  }
}
