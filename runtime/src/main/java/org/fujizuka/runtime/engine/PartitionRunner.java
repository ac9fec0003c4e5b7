package org.fujizuka.runtime.engine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.fujizuka.actors.Partition;
import org.fujizuka.actors.PartitionActor;
import org.fujizuka.actors.launch.Platform;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.run.EventBatch;
import org.fujizuka.protocol.run.Halt;
import org.fujizuka.protocol.run.WindowReport;
import org.fujizuka.runtime.hosts.SimulationStep;

/**
 * One thread's partitions, taken through the windows. They stay on that thread, since a rank's
 * fiber must not change threads.
 */
final class PartitionRunner {
  /** A partition and the actor that drives it. */
  record Owned(Partition partition, ActorRef<PartitionActor.Command> actor) {
    void tell(PartitionActor.Command command) {
      long before = partition.commands();
      actor.tell(command);
      if (partition.fault() != null) {
        throw new CompletionException(partition.fault());
      } else if (partition.commands() == before) {
        throw new IllegalStateException(actor.path() + " has been stopped or moved");
      }
    }
  }

  /** How far the machine has come. */
  record Position(long nowPs, long messages) {}

  private final Platform ground;
  private final int thread;
  private final Share share;
  private final Watch watch;
  private final Referee referee;
  private final WindowBarrier barrier;
  private final List<Owned> owned = new ArrayList<>();
  private final AtomicReference<Position> position = new AtomicReference<>(new Position(0, 0));
  private long round;

  PartitionRunner(
      Platform ground, int thread, Share share, WindowBarrier barrier, Monitor monitor) {
    this.ground = ground;
    this.thread = thread;
    this.share = share;
    this.barrier = barrier;
    watch = new Watch(monitor, thread == 0);
    referee = new Referee(ground.windowPs());
  }

  /** {@code entering} is done to each partition first. */
  Halt step(PartitionHome home, Consumer<Partition> entering, SimulationStep change) {
    // Partitions are dealt out in turn, which evens out a load that varies along the block.
    for (int index = share.first() + thread + owned.size() * share.threads();
        index < share.end();
        index += share.threads()) {
      Partition partition = new Partition(ground, index);
      owned.add(new Owned(partition, home.spawn(partition, index)));
    }
    owned.forEach(each -> entering.accept(each.partition()));
    if (change.leaving().isEmpty()) {
      return run(change.untilPs());
    }
    List<LaunchResult> left = new ArrayList<>();
    for (int launch : change.leaving()) {
      owned.forEach(
          each ->
              each.tell(
                  new PartitionActor.Evict(
                      launch, part -> left.add(new LaunchResult(launch, part)))));
    }
    return new Halt(position().nowPs(), false, List.of(), left);
  }

  private Halt run(long untilPs) {
    while (true) {
      WindowReport own = report();
      long arrivalNanos = watch.arrive();
      WindowReport[] reports = barrier.exchange(thread, round++, own);
      WindowReport all = WindowReport.sum(reports);
      for (WindowReport report : reports) {
        accept(report.batches());
      }
      long duePs = Math.min(all.newsPs(), untilPs);
      boolean quiet = referee.isQuiet(all);
      boolean halts = quiet || referee.hasReached(all, duePs);
      if (watch.leave(arrivalNanos) || halts) {
        watch.tell(position().nowPs(), owned);
      }
      if (halts) {
        long nowPs = quiet ? position().nowPs() : duePs;
        return new Halt(
            nowPs,
            quiet,
            owned.stream().flatMap(each -> each.partition().statuses(nowPs).stream()).toList(),
            List.of());
      }
      position.setRelease(new Position(all.nextWindow() * ground.windowPs(), all.messages()));
      watch.countWindow();
      advance(all.nextWindow());
    }
  }

  private void accept(List<EventBatch> batches) {
    for (EventBatch batch : batches) {
      int own = batch.partition() - share.first();
      if (share.holds(batch.partition()) && own % share.threads() == thread) {
        owned.get(own / share.threads()).tell(new PartitionActor.Accept(batch));
      }
    }
  }

  private void advance(long window) {
    for (Owned each : owned) {
      if (each.partition().nextWindow() == window) {
        each.tell(new PartitionActor.Advance(window));
      }
    }
  }

  private WindowReport report() {
    List<EventBatch> batches = new ArrayList<>();
    WindowReport[] reports = new WindowReport[owned.size()];
    for (int i = 0; i < reports.length; i++) {
      reports[i] = owned.get(i).partition().report(batches);
    }
    return WindowReport.sum(reports).sending(batches);
  }

  /** Safe to call from any thread. */
  Position position() {
    return requireNonNull(position.getAcquire());
  }

  /** To be read only between steps. */
  List<Owned> owned() {
    return owned;
  }
}
