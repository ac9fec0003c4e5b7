package org.fujizuka.kernel.window;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import org.fujizuka.kernel.WindowReport;
import org.jspecify.annotations.Nullable;

/**
 * Where threads meet after each window and read each other's reports. A window takes microseconds,
 * so a thread spins for a while. Then it sleeps, which leaves its core to the JVM's compilers.
 */
final class WindowBarrier {
  private static final long SPIN_NANOS = 30_000;

  /** A sleeping thread is woken by each post. It also wakes by itself, to notice a cancellation. */
  private static final long NAP_NANOS = 10_000_000;

  /** Keeps two threads' places on different cache lines. */
  private static final int SPACING = 32;

  private record Post(long round, WindowReport report) {}

  private final int threads;
  private final long spinNanos;
  private final AtomicReferenceArray<@Nullable Thread> sleepers;
  private final @Nullable JvmBarrier otherJvms;

  /**
   * Each thread uses two places in turn: a thread can be one round ahead of another, but not two.
   */
  private final AtomicReferenceArray<@Nullable Post> posts;

  private volatile boolean cancelled;

  WindowBarrier(int threads, @Nullable JvmBarrier otherJvms) {
    this.threads = threads;
    this.otherJvms = otherJvms;
    spinNanos = threads <= Runtime.getRuntime().availableProcessors() ? SPIN_NANOS : 0;
    sleepers = new AtomicReferenceArray<>(threads * SPACING);
    posts = new AtomicReferenceArray<>(2 * threads * SPACING);
  }

  /** Posts one thread's report. Returns every thread's, then one for all other JVMs. */
  WindowReport[] exchange(int thread, long round, WindowReport report) {
    WindowReport[] all = new WindowReport[threads + 1];
    all[threads] = WindowReport.EMPTY;
    if (otherJvms == null) {
      meet(thread, round, report, all);
    } else {
      // The first thread exchanges with the other JVMs, and posts their sum in a second round.
      meet(thread, 2 * round, report, all);
      WindowReport[] remote = new WindowReport[threads];
      meet(
          thread,
          2 * round + 1,
          thread == 0 ? otherJvms.exchange(all) : WindowReport.EMPTY,
          remote);
      all[threads] = remote[0];
    }
    return all;
  }

  private void meet(int thread, long round, WindowReport report, WindowReport[] all) {
    posts.set(place(thread, round), new Post(round, report));
    for (int other = 0; other < threads; other++) {
      LockSupport.unpark(sleepers.get(other * SPACING));
    }
    for (int other = 0; other < threads; other++) {
      all[other] = await(thread, other, round);
    }
  }

  private WindowReport await(int own, int thread, long round) {
    long restNanos = System.nanoTime() + spinNanos;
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
      } else if (System.nanoTime() - restNanos < 0) {
        Thread.onSpinWait();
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

  /** Makes every thread's next or current exchange throw {@link CancellationException}. */
  void cancel() {
    cancelled = true;
  }
}
