package org.fujizuka.kernel.window;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.pekko.actor.typed.ActorRef;
import org.fujizuka.kernel.EventBatch;
import org.fujizuka.kernel.Layout;
import org.fujizuka.kernel.Model;
import org.fujizuka.kernel.Partition;
import org.fujizuka.kernel.WindowReport;
import org.fujizuka.kernel.pekko.ActorGroup;
import org.jspecify.annotations.Nullable;

/** Takes one thread's partitions through the windows. */
final class PartitionRunner<M extends Model> {
  /** Only the barrier notices a cancellation, and publishes the progress. */
  private static final int MOST_WINDOWS_ALONE = 256;

  /** A partition and the actor that drives it. */
  private record Owned<M extends Model>(
      Partition<M> partition, ActorRef<PartitionActor.Command> actor) {
    /** Returns when the command has been carried out, and throws if it has not. */
    void tell(PartitionActor.Command command) {
      ActorGroup actors = partition.actors();
      long before = actors.commands();
      actor.tell(command);
      if (actors.fault() != null) {
        throw new CompletionException(actors.fault());
      } else if (actors.commands() == before) {
        throw new IllegalStateException(actor.path() + " has been stopped or moved");
      }
    }
  }

  private final Layout layout;
  private final PartitionRange range;
  private final int thread;
  private final WindowBarrier barrier;
  private final MonitorBuffer<M> monitor;
  private final @Nullable OtherJvms otherJvms;
  private final WindowSchedule schedule;

  /** Whether any thread of this JVM has an inner partition. */
  private final boolean overlaps;

  private final List<Owned<M>> owned = new ArrayList<>();

  /** Those that need not wait for other JVMs. */
  private final List<Owned<M>> inner = new ArrayList<>();

  private final AtomicReference<PartitionThreads.Position> position =
      new AtomicReference<>(new PartitionThreads.Position(0, 0));
  private long round;

  PartitionRunner(
      Layout layout,
      PartitionRange range,
      int thread,
      WindowBarrier barrier,
      @Nullable OtherJvms otherJvms,
      @Nullable WindowMonitor<M> monitor) {
    this.layout = layout;
    this.range = range;
    this.thread = thread;
    this.barrier = barrier;
    this.monitor = new MonitorBuffer<>(monitor, thread == 0);
    this.otherJvms = otherJvms;
    overlaps =
        otherJvms != null
            && IntStream.range(range.first(), range.end()).anyMatch(otherJvms::isInner);
    schedule = new WindowSchedule(layout, otherJvms == null ? 0 : otherJvms.lag());
  }

  /** Makes the thread's partitions, unless that has been done. */
  void start(Model.Factory<M> factory, PartitionSpawner spawner) {
    // Threads take partitions in turn, which evens out a load that varies along the nodes.
    for (int index = range.first() + thread + owned.size() * range.threads();
        index < range.end();
        index += range.threads()) {
      Partition<M> partition = new Partition<>(layout, index, factory);
      owned.add(new Owned<>(partition, spawner.spawn(partition, index)));
      if (otherJvms != null && otherJvms.isInner(index)) {
        inner.add(owned.getLast());
      }
    }
  }

  /** Runs windows until the next halt. */
  PartitionThreads.Outcome run(long untilPs) {
    schedule.begin(untilPs);
    WindowReport own = report();
    while (true) {
      monitor.enterBarrier();
      WindowReport[] reports = barrier.meet(thread, round++, own);
      for (WindowReport report : reports) {
        accept(report.batches());
      }
      WindowReport others = otherJvms == null ? WindowReport.EMPTY : exchange(otherJvms, reports);
      long window = schedule.next(WindowReport.sum(reports), others);
      PartitionThreads.Outcome outcome = schedule.outcome();
      position.setRelease(schedule.position());
      if (monitor.leaveBarrier() || outcome != null) {
        monitor.flush(position().nowPs(), models());
      }
      if (outcome != null) {
        owned.forEach(each -> each.partition().haltedAt(outcome.nowPs()));
        return outcome;
      } else if (window != WindowSchedule.NONE) {
        monitor.countWindow();
        advance(owned, window);
      }
      own =
          advanceAlone(
              Math.min(firstWindowOfOthers(reports, others), schedule.duePs() / layout.windowPs()));
    }
  }

  /**
   * The first thread sends and receives for all. While the messages travel, the inner partitions
   * handle the next window. Returns the sums of the other JVMs.
   */
  private WindowReport exchange(OtherJvms jvms, WindowReport[] reports) {
    if (thread == 0) {
      jvms.send(reports);
    }
    if (overlaps && schedule.following() != WindowSchedule.NONE) {
      // A model may wait for what the other JVMs do once they have this one's message.
      var _ = barrier.meet(thread, round++, WindowReport.EMPTY);
      var _ = monitor.leaveBarrier();
      advance(inner, schedule.following());
      monitor.enterBarrier();
    }
    WindowReport others =
        barrier.meet(thread, round++, thread == 0 ? jvms.receive() : WindowReport.EMPTY)[0];
    accept(others.batches());
    return others;
  }

  /**
   * The first window in which another thread may have something to do. It is 0 unless that thread
   * is known to have work ahead, since the {@link HaltCondition} may miss only reports that show
   * progress.
   */
  private long firstWindowOfOthers(WindowReport[] reports, WindowReport remote) {
    if (!remote.batches().isEmpty() || (otherJvms != null && otherJvms.lag() > 0)) {
      return 0;
    }
    WindowReport others = remote;
    for (int other = 0; other < reports.length; other++) {
      if (!reports[other].batches().isEmpty()) {
        return 0;
      } else if (other != thread) {
        others = others.plus(reports[other]);
      }
    }
    return others.pendingEvents() > others.idlePolls() ? others.nextWindow() : 0;
  }

  /**
   * Goes on with no barrier while the others have nothing to do, as in the long stretches in which
   * few messages travel. Returns the report of the last window.
   */
  private WindowReport advanceAlone(long endWindow) {
    WindowReport own = report();
    for (int windows = 0;
        windows < MOST_WINDOWS_ALONE
            && own.batches().isEmpty()
            && own.nextWindow() < Math.min(endWindow, own.haltPs() / layout.windowPs());
        windows++) {
      advance(owned, own.nextWindow());
      own = report();
    }
    return own;
  }

  private WindowReport report() {
    List<EventBatch> batches = new ArrayList<>();
    WindowReport[] reports = new WindowReport[owned.size()];
    for (int i = 0; i < reports.length; i++) {
      reports[i] = owned.get(i).partition().report(batches);
    }
    return WindowReport.sum(reports).sending(batches);
  }

  private void accept(List<EventBatch> batches) {
    for (EventBatch batch : batches) {
      int own = batch.partition() - range.first();
      if (range.holds(batch.partition()) && own % range.threads() == thread) {
        owned.get(own / range.threads()).tell(new PartitionActor.Accept(batch));
      }
    }
  }

  private void advance(List<Owned<M>> partitions, long window) {
    for (Owned<M> each : partitions) {
      if (each.partition().nextWindow() == window) {
        each.tell(new PartitionActor.Advance(window));
      }
    }
  }

  /** Applies a function to each model, from inside its partition's actor. */
  <R> List<R> collect(Function<M, R> function) {
    List<R> results = new ArrayList<>();
    for (Owned<M> each : owned) {
      each.tell(
          new PartitionActor.Run(() -> results.add(function.apply(each.partition().model()))));
    }
    return results;
  }

  List<M> models() {
    return owned.stream().map(each -> each.partition().model()).toList();
  }

  /** Safe to call from any thread. */
  PartitionThreads.Position position() {
    return requireNonNull(position.getAcquire());
  }

  void stopActors() {
    owned.forEach(each -> each.actor().tell(new PartitionActor.Stop()));
  }
}
