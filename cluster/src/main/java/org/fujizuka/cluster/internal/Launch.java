package org.fujizuka.cluster.internal;

import static java.util.Objects.requireNonNull;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.Behavior;
import org.fujizuka.actors.LaunchPlan;
import org.fujizuka.actors.Layout;
import org.fujizuka.actors.PartitionActor;
import org.fujizuka.cluster.ClusterException;
import org.fujizuka.config.Picos;
import org.fujizuka.config.Routes;
import org.fujizuka.jobs.Booking;
import org.fujizuka.jobs.Placement;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.internal.GateLogic;
import org.fujizuka.mpi.internal.Library;
import org.fujizuka.mpi.internal.transport.Fabric;
import org.fujizuka.protocol.LaunchResult;
import org.fujizuka.protocol.Message;
import org.fujizuka.storage.LaunchStorage;
import org.jspecify.annotations.Nullable;

/** One {@code mpiexec} in this JVM: its threads, from their start to the last window. */
public final class Launch {
  private static final Duration TICK = Duration.ofMillis(200);
  private static final int TICKS_TO_CALL_A_LOCK_LOST = 10;
  private static final long STACK_BYTES = 8 << 20;

  private final WindowBarrier barrier;
  private final List<PartitionRunner> runners = new ArrayList<>();
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final AtomicReference<@Nullable Throwable> fault = new AtomicReference<>();
  private final Monitor monitor;
  private volatile LaunchResult.@Nullable Verdict verdict;

  public Launch(
      LaunchPlan plan, Share share, @Nullable Peers peers, Horizon horizon, Monitor monitor) {
    Gate gate = new Gate(horizon);
    this.monitor = monitor;
    barrier = new WindowBarrier(share.threads(), peers);
    for (int thread = 0; thread < share.threads(); thread++) {
      runners.add(new PartitionRunner(plan, thread, share, barrier, gate, monitor));
    }
  }

  /** Every JVM of a launch makes the same plan. */
  public static LaunchPlan plan(
      Stage stage, JobRun.Order order, int partitions, UnaryOperator<Behavior<Message>> wrapper) {
    Library.prepareJvm();
    Booking booking = stage.booking();
    Placement placement = stage.placement();
    Routes routes = new Routes(booking.block());
    Library library =
        Library.of(
            Fabric.of(booking, placement, routes, order.mca()),
            order.mca(),
            order.executable().main(),
            order.environment(),
            order.output());
    return new LaunchPlan(
        booking,
        placement,
        routes,
        Layout.of(booking.block(), partitions),
        stage.startPs(),
        library::process,
        new LaunchStorage(booking, placement, stage.storage(), stage.files()),
        GateLogic::combine,
        wrapper);
  }

  /** Runs to the end, and tells the caller's own thread of the progress. */
  public LaunchResult run(PartitionHome home, ClassLoader programLoader, Progress progress) {
    monitor.launchStarted();
    for (PartitionRunner runner : runners) {
      Thread thread =
          Thread.ofPlatform()
              .daemon()
              .stackSize(STACK_BYTES)
              .name("fujizuka-partitions-" + threads.size())
              .unstarted(() -> work(runner, home));
      thread.setContextClassLoader(programLoader);
      threads.add(thread);
      thread.start();
    }
    try {
      supervise(progress);
    } catch (InterruptedException e) {
      throw Interrupts.cancellation();
    } finally {
      barrier.breakUp();
    }
    Throwable thrown = fault.get();
    if (thrown instanceof OutOfMemoryError exhausted) {
      throw exhausted;
    } else if (thrown instanceof ClusterException lost) {
      throw lost;
    } else if (thrown != null) {
      throw new IllegalStateException("the emulator failed: " + thrown, thrown);
    }
    return new LaunchResult(
        requireNonNull(verdict),
        runners.getFirst().position().nowPs(),
        owned().map(each -> each.partition().result()).toList());
  }

  private void work(PartitionRunner runner, PartitionHome home) {
    try {
      verdict = runner.run(home);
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

  private Stream<PartitionRunner.Owned> owned() {
    return runners.stream().flatMap(runner -> runner.owned().stream());
  }

  /** Whether a thread has yet to end. After a fault, one may be stuck in a program's code. */
  public boolean isRunning() {
    return threads.stream().anyMatch(Thread::isAlive);
  }

  /** Whether a program's code is ending the JVM. */
  public boolean isExiting() {
    return threads.stream()
        .flatMap(thread -> Arrays.stream(thread.getStackTrace()))
        .anyMatch(frame -> frame.getClassName().equals("java.lang.Shutdown"));
  }

  /** Stops the launch's actors, on the caller's thread, once the launch's own have ended. */
  public void stop() {
    owned().forEach(each -> each.actor().tell(new PartitionActor.Stop()));
    runners.clear();
  }
}
