package org.fujizuka.cluster.internal;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.pekko.actor.typed.ActorRef;
import org.fujizuka.actors.LaunchPlan;
import org.fujizuka.actors.Partition;
import org.fujizuka.actors.PartitionActor;
import org.fujizuka.actors.Tally;
import org.fujizuka.protocol.EventBatch;
import org.fujizuka.protocol.LaunchResult;
import org.fujizuka.protocol.WindowReport;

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

  /** How far a launch has come. */
  record Position(long nowPs, long messages) {}

  private final LaunchPlan plan;
  private final int thread;
  private final Share share;
  private final Watch watch;
  private final Gate gate;
  private final WindowBarrier barrier;
  private final List<Owned> owned = new ArrayList<>();
  private final AtomicReference<Position> position;

  PartitionRunner(
      LaunchPlan plan, int thread, Share share, WindowBarrier barrier, Gate gate, Monitor monitor) {
    this.gate = gate;
    this.plan = plan;
    this.thread = thread;
    this.share = share;
    watch = new Watch(monitor, thread == 0);
    this.barrier = barrier;
    position = new AtomicReference<>(new Position(plan.startPs(), 0));
  }

  LaunchResult.Verdict run(PartitionHome home) {
    // Partitions are dealt out in turn, which evens out a load that varies along the block.
    for (int index = share.first() + thread; index < share.end(); index += share.threads()) {
      Partition partition = new Partition(plan, index);
      owned.add(new Owned(partition, home.spawn(partition, index)));
    }
    Referee referee = new Referee(plan.windowPs(), plan.booking().elapsePs());
    for (long round = 0; ; round++) {
      WindowReport own = report();
      long arrivalNanos = watch.arrive();
      WindowReport[] reports = barrier.exchange(thread, round, own);
      WindowReport all = WindowReport.sum(reports);
      LaunchResult.Verdict verdict = referee.judge(all);
      boolean due = watch.leave(arrivalNanos);
      if (verdict == null && !gate.admits(all.nextWindow() * plan.windowPs())) {
        verdict = LaunchResult.Verdict.KILLED;
      }
      if (due || verdict != null) {
        watch.tell(position().nowPs(), owned);
      }
      if (verdict != null) {
        if (verdict == LaunchResult.Verdict.QUIET) {
          inquire();
        }
        return verdict;
      }
      for (WindowReport report : reports) {
        accept(report.batches());
      }
      position.setRelease(new Position(all.nextWindow() * plan.windowPs(), all.messages()));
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

  private void inquire() {
    for (Owned each : owned) {
      if (each.partition().tally().finishPs() == Long.MAX_VALUE) {
        each.tell(new PartitionActor.Inquire());
      }
    }
  }

  private WindowReport report() {
    List<EventBatch> batches = new ArrayList<>();
    long nextWindow = Long.MAX_VALUE;
    long abortPs = Long.MAX_VALUE;
    long finishPs = 0;
    long pending = 0;
    long polls = 0;
    long latestPollPs = 0;
    long events = 0;
    long messages = 0;
    for (Owned each : owned) {
      Tally tally = each.partition().tally();
      nextWindow = Math.min(nextWindow, each.partition().flush(batches));
      pending += each.partition().pendingEvents();
      polls += tally.plannedPolls();
      latestPollPs = Math.max(latestPollPs, tally.latestPollPs());
      finishPs = Math.max(finishPs, tally.finishPs());
      events += tally.events();
      messages += tally.messages();
      LaunchResult.Failure failure = tally.failure();
      abortPs = failure == null ? abortPs : Math.min(abortPs, failure.heardPs());
    }
    for (EventBatch batch : batches) {
      pending += batch.messages().length;
    }
    return new WindowReport(
        nextWindow, pending, polls, latestPollPs, abortPs, finishPs, events, messages, batches);
  }

  /** Safe to call from any thread. */
  Position position() {
    return requireNonNull(position.getAcquire());
  }

  /** To be read only after the runner's thread has ended. */
  List<Owned> owned() {
    return owned;
  }
}
