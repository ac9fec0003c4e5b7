package org.fujizuka.cluster.internal;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import org.fujizuka.protocol.WindowReport;
import org.jspecify.annotations.Nullable;

/**
 * Where threads meet after each window and read each other's reports. A window takes microseconds,
 * so a thread spins before it yields or sleeps.
 */
final class WindowBarrier {
  private static final int SPINS = 2_000;
  private static final int YIELDS = 20_000;
  private static final long NAP_NANOS = 50_000;

  /** Keeps two threads' places on different cache lines. */
  private static final int SPACING = 32;

  private record Post(long round, WindowReport report) {}

  private final int threads;
  private final int spins;
  private final @Nullable Peers peers;

  /** Two places a thread, used in turn: a thread can be one round ahead of another, but not two. */
  private final AtomicReferenceArray<@Nullable Post> posts;

  private volatile boolean broken;

  WindowBarrier(int threads, @Nullable Peers peers) {
    this.threads = threads;
    this.peers = peers;
    spins = threads <= Runtime.getRuntime().availableProcessors() ? SPINS : 0;
    posts = new AtomicReferenceArray<>(2 * threads * SPACING);
  }

  /** Posts one thread's report. Returns every thread's, then one for all other JVMs. */
  WindowReport[] exchange(int thread, long round, WindowReport report) {
    WindowReport[] all = new WindowReport[threads + 1];
    all[threads] = WindowReport.EMPTY;
    if (peers == null) {
      meet(thread, round, report, all);
    } else {
      // The first thread speaks for the JVM, and hands on what it hears in a second meeting.
      meet(thread, 2 * round, report, all);
      WindowReport[] heard = new WindowReport[threads];
      meet(thread, 2 * round + 1, thread == 0 ? peers.exchange(all) : WindowReport.EMPTY, heard);
      all[threads] = heard[0];
    }
    return all;
  }

  private void meet(int thread, long round, WindowReport report, WindowReport[] all) {
    posts.setRelease(place(thread, round), new Post(round, report));
    for (int other = 0; other < threads; other++) {
      all[other] = await(other, round);
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // Yielding only saves time; nothing depends on it.
  private WindowReport await(int thread, long round) {
    for (long tries = 0; !broken; tries++) {
      Post post = posts.getAcquire(place(thread, round));
      if (post != null && post.round() == round) {
        return post.report();
      } else if (tries < spins) {
        Thread.onSpinWait();
      } else if (tries < YIELDS) {
        Thread.yield();
      } else {
        LockSupport.parkNanos(NAP_NANOS);
      }
    }
    throw new CancellationException();
  }

  private int place(int thread, long round) {
    return (2 * thread + (int) (round & 1)) * SPACING;
  }

  /** Makes every thread's next or current exchange throw {@link CancellationException}. */
  void breakUp() {
    broken = true;
  }
}
