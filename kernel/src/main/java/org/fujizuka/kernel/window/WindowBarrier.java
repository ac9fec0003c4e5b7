package org.fujizuka.kernel.window;

import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import org.fujizuka.kernel.WindowReport;
import org.jspecify.annotations.Nullable;

/**
 * Where threads meet after each window and read each other's reports. A window takes microseconds,
 * so a thread stays awake for a while. Meanwhile it offers its core, since the thread that it waits
 * for may need just that one while the JVM's compilers have the other. Then it sleeps.
 */
final class WindowBarrier {
  private static final long SPIN_NANOS = 1_000;
  private static final long AWAKE_NANOS = 30_000;

  /**
   * An offer that takes this long has gone to other work. A thread then makes none for {@link
   * #PAUSE_FACTOR} times as long, so that a busy host cannot take most of its time that way.
   */
  private static final long LOST_CORE_NANOS = 500_000;

  private static final int PAUSE_FACTOR = 30;

  /** A sleeping thread is woken by each post. It also wakes by itself, to notice a cancellation. */
  private static final long NAP_NANOS = 10_000_000;

  /** Keeps two threads' places on different cache lines. */
  private static final int SPACING = 32;

  private record Post(long round, WindowReport report) {}

  private final int threads;
  private final AtomicReferenceArray<@Nullable Thread> sleepers;

  /**
   * Each thread uses two places in turn: a thread can be one round ahead of another, but not two.
   */
  private final AtomicReferenceArray<@Nullable Post> posts;

  /** When each thread may offer its core again. Only that thread uses its place. */
  private final long[] nextOfferNanos;

  private volatile boolean cancelled;

  WindowBarrier(int threads) {
    this.threads = threads;
    nextOfferNanos = new long[threads * SPACING];
    Arrays.fill(nextOfferNanos, System.nanoTime());
    sleepers = new AtomicReferenceArray<>(threads * SPACING);
    posts = new AtomicReferenceArray<>(2 * threads * SPACING);
  }

  /** Posts one thread's report, and returns every thread's. Each counts its own rounds. */
  WindowReport[] meet(int thread, long round, WindowReport report) {
    WindowReport[] all = new WindowReport[threads];
    posts.set(place(thread, round), new Post(round, report));
    for (int other = 0; other < threads; other++) {
      LockSupport.unpark(sleepers.get(other * SPACING));
    }
    for (int other = 0; other < threads; other++) {
      all[other] = await(thread, other, round);
    }
    return all;
  }

  @SuppressWarnings("ThreadPriorityCheck") // Nothing but the speed depends on the scheduler.
  private void offerCore(int own) {
    long beforeNanos = System.nanoTime();
    if (beforeNanos - nextOfferNanos[own * SPACING] >= 0) {
      Thread.yield();
      long tookNanos = System.nanoTime() - beforeNanos;
      if (tookNanos > LOST_CORE_NANOS) {
        nextOfferNanos[own * SPACING] = beforeNanos + PAUSE_FACTOR * tookNanos;
      }
    }
  }

  private WindowReport await(int own, int thread, long round) {
    long sinceNanos = System.nanoTime();
    boolean resting = false;
    while (!cancelled) {
      Post post = posts.get(place(thread, round));
      if (post != null && post.round() == round) {
        if (resting) {
          sleepers.set(own * SPACING, null);
        }
        return post.report();
      } else if (resting) {
        LockSupport.parkNanos(NAP_NANOS);
      } else if (System.nanoTime() - sinceNanos < SPIN_NANOS) {
        Thread.onSpinWait();
      } else if (System.nanoTime() - sinceNanos < AWAKE_NANOS) {
        offerCore(own);
      } else {
        // The loop looks once more before it parks, so no post can be missed.
        sleepers.set(own * SPACING, Thread.currentThread());
        resting = true;
      }
    }
    throw new CancellationException();
  }

  private int place(int thread, long round) {
    return (2 * thread + (int) (round & 1)) * SPACING;
  }

  /** Makes every thread's next or current meeting throw {@link CancellationException}. */
  void cancel() {
    cancelled = true;
  }
}
