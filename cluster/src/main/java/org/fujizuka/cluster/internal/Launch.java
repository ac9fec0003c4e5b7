package org.fujizuka.cluster.internal;

import static java.util.Objects.requireNonNull;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import org.fujizuka.actors.LaunchPlan;
import org.fujizuka.actors.PartitionActor;
import org.fujizuka.actors.Tally;
import org.fujizuka.config.Picos;
import org.fujizuka.mpi.MpiException;
import org.jspecify.annotations.Nullable;

/** One {@code mpiexec} in this JVM: its threads, from their start to the last window. */
final class Launch {
  private static final Duration TICK = Duration.ofMillis(200);
  private static final int TICKS_TO_CALL_A_LOCK_LOST = 10;
  private static final long STACK_BYTES = 8 << 20;

  private final WindowBarrier barrier;
  private final List<PartitionRunner> runners = new ArrayList<>();
  private final List<Thread> threads = new ArrayList<>();
  private final AtomicReference<@Nullable Throwable> fault = new AtomicReference<>();
  private volatile Referee.@Nullable Verdict verdict;

  Launch(LaunchPlan plan, int threadCount) {
    barrier = new WindowBarrier(threadCount);
    for (int thread = 0; thread < threadCount; thread++) {
      runners.add(new PartitionRunner(plan, thread, threadCount, barrier));
    }
  }

  /** Runs to the end, and tells the caller's own thread of the progress. */
  Referee.Verdict run(Engine engine, ClassLoader programLoader, Progress progress) {
    for (PartitionRunner runner : runners) {
      Thread thread =
          Thread.ofPlatform()
              .daemon()
              .stackSize(STACK_BYTES)
              .name("fujizuka-partitions-" + threads.size())
              .unstarted(() -> work(runner, engine));
      thread.setContextClassLoader(programLoader);
      threads.add(thread);
      thread.start();
    }
    try {
      supervise(progress);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the run was interrupted");
    } finally {
      barrier.breakUp();
      if (threads.stream().anyMatch(Thread::isAlive)) {
        engine.abandon();
      }
    }
    Throwable thrown = fault.get();
    if (thrown instanceof OutOfMemoryError exhausted) {
      throw exhausted;
    } else if (thrown != null) {
      throw new IllegalStateException("the emulator failed: " + thrown, thrown);
    }
    return requireNonNull(verdict);
  }

  private void work(PartitionRunner runner, Engine engine) {
    try {
      verdict = runner.run(engine);
    } catch (Throwable thrown) {
      fault.compareAndSet(null, thrown instanceof CompletionException ? thrown.getCause() : thrown);
      barrier.breakUp();
    }
  }

  private void supervise(Progress progress) throws InterruptedException {
    PartitionRunner.Position last = null;
    int stalledTicks = 0;
    for (Thread thread : threads) {
      while (!thread.join(TICK)) {
        PartitionRunner.Position now = runners.getFirst().position();
        progress.update(Picos.toSeconds(now.nowPs()), now.messages());
        stalledTicks =
            now.equals(last) && threads.stream().anyMatch(Launch::waitsForParkedRank)
                ? stalledTicks + 1
                : 0;
        if (stalledTicks == TICKS_TO_CALL_A_LOCK_LOST) {
          throw new MpiException(
              "a rank waits, in MPI or in compute, under a lock that another rank needs. Release it"
                  + " before the call");
        }
        last = now;
      }
    }
  }

  /**
   * A scenario's classes are not rewritten to count locks, so a lock held across a wait shows only
   * here.
   */
  private static boolean waitsForParkedRank(Thread thread) {
    if (thread.getState() != Thread.State.BLOCKED) {
      return false;
    }
    ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.threadId());
    if (info == null || info.getLockOwnerId() < 0) {
      return true;
    }
    return Arrays.stream(
            requireNonNull(
                    ManagementFactory.getThreadMXBean()
                        .getThreadInfo(info.getLockOwnerId(), Integer.MAX_VALUE))
                .getStackTrace())
        .anyMatch(frame -> frame.getClassName().equals(WindowBarrier.class.getName()));
  }

  long nowPs() {
    return runners.getFirst().position().nowPs();
  }

  List<Tally> tallies() {
    return runners.stream()
        .flatMap(runner -> runner.owned().stream())
        .map(owned -> owned.partition().tally())
        .toList();
  }

  /** Stops the launch's actors, on the caller's thread. */
  void stop() {
    runners.forEach(
        runner -> runner.owned().forEach(owned -> owned.tell(new PartitionActor.Stop())));
  }
}
