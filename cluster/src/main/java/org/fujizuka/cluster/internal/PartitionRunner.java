package org.fujizuka.cluster.internal;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.pekko.actor.typed.ActorRef;
import org.fujizuka.actors.ActorKind;
import org.fujizuka.actors.LaunchPlan;
import org.fujizuka.actors.Partition;
import org.fujizuka.actors.PartitionActor;
import org.fujizuka.actors.Tally;
import org.fujizuka.protocol.EventBatch;

/**
 * One thread's partitions, taken through the windows. They stay on that thread, since a rank's
 * fiber must not change threads.
 */
final class PartitionRunner {
  /** A partition and the actor that drives it. */
  record Owned(Partition partition, ActorRef<PartitionActor.Command> actor) {
    void tell(PartitionActor.Command command) {
      actor.tell(command);
      if (partition.fault() != null) {
        throw new CompletionException(partition.fault());
      }
    }
  }

  /** How far a launch has come. */
  record Position(long nowPs, long messages) {}

  private final LaunchPlan plan;
  private final int thread;
  private final int threads;
  private final WindowBarrier barrier;
  private final List<Owned> owned = new ArrayList<>();
  private final AtomicReference<Position> position;

  PartitionRunner(LaunchPlan plan, int thread, int threads, WindowBarrier barrier) {
    this.plan = plan;
    this.thread = thread;
    this.threads = threads;
    this.barrier = barrier;
    position = new AtomicReference<>(new Position(plan.startPs(), 0));
  }

  Referee.Verdict run(Engine engine) {
    // Partitions are dealt out in turn, which evens out a load that varies along the block.
    for (int index = thread; index < plan.layout().partitions(); index += threads) {
      Partition partition = new Partition(plan, index);
      owned.add(new Owned(partition, engine.spawn(partition)));
    }
    Referee referee = new Referee(plan.windowPs(), plan.job().elapsePs());
    WindowReport[] reports = new WindowReport[threads];
    for (long round = 0; ; round++) {
      barrier.exchange(thread, round, report(), reports);
      WindowReport all = reports[0];
      for (int other = 1; other < threads; other++) {
        all = all.and(reports[other]);
      }
      Referee.Verdict verdict = referee.judge(all);
      if (verdict != null) {
        if (verdict == Referee.Verdict.QUIET) {
          inquire();
        }
        return verdict;
      }
      for (WindowReport report : reports) {
        accept(report.batches());
      }
      position.setRelease(new Position(all.nextWindow() * plan.windowPs(), all.messages()));
      advance(all.nextWindow());
    }
  }

  private void accept(List<EventBatch> batches) {
    for (EventBatch batch : batches) {
      if (batch.partition() % threads == thread) {
        owned.get(batch.partition() / threads).tell(new PartitionActor.Accept(batch));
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
      Tally tally = each.partition().tally();
      if (tally.finishedRanks() < tally.actors(ActorKind.RANK)) {
        each.tell(new PartitionActor.Inquire());
      }
    }
  }

  private WindowReport report() {
    List<EventBatch> batches = new ArrayList<>();
    long nextWindow = Long.MAX_VALUE;
    long abortPs = Long.MAX_VALUE;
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
      events += tally.events();
      messages += tally.messages();
      Tally.Failure failure = tally.failure();
      abortPs = failure == null ? abortPs : Math.min(abortPs, failure.heardPs());
    }
    for (EventBatch batch : batches) {
      pending += batch.messages().length;
    }
    return new WindowReport(
        nextWindow, pending, polls, latestPollPs, abortPs, events, messages, batches);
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
