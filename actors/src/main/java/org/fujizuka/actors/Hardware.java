package org.fujizuka.actors;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.pekko.actor.typed.Behavior;
import org.fujizuka.actors.launch.ActorSlots;
import org.fujizuka.actors.launch.LaunchPlan;
import org.fujizuka.actors.launch.LaunchState;
import org.fujizuka.actors.launch.PartitionContext;
import org.fujizuka.actors.launch.Platform;
import org.fujizuka.actors.network.Links;
import org.fujizuka.actors.rank.RankContext;
import org.fujizuka.actors.rank.RankProcess;
import org.fujizuka.actors.server.StorageSystem;
import org.fujizuka.actors.statistics.CounterValues;
import org.fujizuka.actors.statistics.LaunchCounters;
import org.fujizuka.actors.statistics.Recorder;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.kernel.ComingEvents;
import org.fujizuka.kernel.Event;
import org.fujizuka.kernel.Model;
import org.fujizuka.kernel.Timeline;
import org.fujizuka.kernel.pekko.ActorGroup;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.NodeMessage;
import org.fujizuka.protocol.RankMessage;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.run.Halt;
import org.fujizuka.protocol.run.Step;
import org.jspecify.annotations.Nullable;

/**
 * The hardware of one partition, as the kernel's model: its links and its actors, which all
 * launches that run at one time share. The methods that the kernel does not call are for use at a
 * halt.
 */
public final class Hardware implements Model {
  private final PartitionContext context;
  private final Timeline timeline;
  private final Links links;
  private final Directory directory;
  private final Prefetch prefetch;
  private final List<LaunchState> running = new ArrayList<>();

  private Hardware(
      PartitionContext context, ActorGroup group, UnaryOperator<Behavior<Message>> wrapper) {
    this.context = context;
    timeline = context.timeline();
    links = new Links(context);
    directory = new Directory(context, links, group, wrapper);
    prefetch = new Prefetch(context, links, directory);
  }

  public static Model.Factory<Hardware> on(Platform platform) {
    return on(platform, UnaryOperator.identity());
  }

  /** {@code wrapper} is applied to every actor's behaviour before it starts. */
  static Model.Factory<Hardware> on(Platform platform, UnaryOperator<Behavior<Message>> wrapper) {
    return (timeline, group) ->
        new Hardware(new PartitionContext(platform, timeline), group, wrapper);
  }

  /**
   * Adds a launch. Launches are numbered from 0 as they come.
   *
   * @param processes makes what runs in each rank actor
   */
  public void addLaunch(
      LaunchPlan plan, StorageSystem storage, Function<RankContext, RankProcess> processes) {
    LaunchState launch = context.add(plan);
    LaunchActors actors = new LaunchActors(context, storage, processes);
    directory.add(actors);
    running.add(launch);
    for (int node = timeline.firstNode(); node < endNode(); node++) {
      timeline.moveTo(0, node, launch.number());
      actors.servers.postFirstMessages();
    }
    if (storage.startsRanks()) {
      startRanks(launch.number(), 0, plan.placement().ranks(), plan.startPs());
    }
  }

  /** Starts some of a launch's ranks, which must be in its placement by now. */
  public void startRanks(int launch, int firstRank, int ranks, long sentPs) {
    timeline.moveTo(0, timeline.firstNode(), launch);
    Placement placement = context.plan().placement();
    directory.current().ensureRanksPerNode(placement.mostPerNode());
    for (int node = timeline.firstNode(); node < endNode(); node++) {
      int from = placement.ranksBefore(node, firstRank);
      int count = placement.ranksBefore(node, firstRank + ranks) - from;
      if (count > 0) {
        timeline.moveTo(0, node, launch);
        context.counters().expect(count);
        timeline.post(
            ActorSlots.NODE,
            sentPs + context.machine().startPs(),
            new NodeMessage.StartRanks(from, count, firstRank > 0));
      }
    }
  }

  /** Hands {@code mpiexec}'s answer to a rank, if that is on one of these nodes. */
  public void answer(int launch, int rank, long atPs, Message answer) {
    timeline.moveTo(0, timeline.firstNode(), launch);
    Placement placement = context.plan().placement();
    int node = placement.node(rank);
    if (timeline.holds(node)) {
      timeline.moveTo(0, node, launch);
      context.postToRank(placement.indexOnNode(rank), atPs, answer);
    }
  }

  /** Sends a signal to a launch's ranks. It takes as long as the message that started them. */
  public void signal(Step.Signal signal) {
    for (int node = timeline.firstNode(); node < endNode(); node++) {
      timeline.moveTo(0, node, signal.launch());
      for (int index = 0; index < context.plan().placement().ranksOn(node); index++) {
        context.postToRank(
            index,
            signal.sentPs() + context.machine().startPs(),
            signal.number() == Step.SIGXCPU
                ? RankMessage.Signal.AT_LIMIT
                : RankMessage.Signal.TERMINATE);
      }
    }
  }

  /**
   * Removes a launch, after its unfinished ranks have said what they wait for. It must be called
   * from inside the partition's actor.
   */
  public LaunchResult removeLaunch(int number) {
    timeline.moveTo(timeline.nowPs(), timeline.firstNode(), number);
    LaunchState launch = context.launch();
    if (!launch.counters().isFinished()) {
      directory.inquireOfRanks();
    }
    Recorder recorder = launch.recorder();
    LaunchResult.Part part =
        launch
            .counters()
            .result(
                directory.current().servers.cacheStates(),
                recorder == null ? null : recorder.result(timeline.nowPs()));
    running.removeIf(each -> each.number() == number);
    // Stopping actors takes seconds in a large job, so the last launch's stop with the partition's.
    if (!running.isEmpty()) {
      directory.removeCurrent();
      context.remove(number);
    }
    return new LaunchResult(number, part);
  }

  /** The status of each launch at a halt. */
  public List<Halt.Status> takeStatuses(long nowPs) {
    return running.stream()
        .map(launch -> launch.counters().takeStatus(launch.number(), nowPs))
        .toList();
  }

  /** Passes on each launch's counters as they were at the last sample, and as they are now. */
  public void sampleCounters(BiConsumer<CounterValues, CounterValues> monitor) {
    running.forEach(launch -> launch.counters().sample(monitor));
  }

  private int endNode() {
    return timeline.firstNode() + timeline.nodes();
  }

  @Override
  public void handle(long target, long order, long data, @Nullable Object message) {
    LaunchCounters counters = context.counters();
    counters.countEvent();
    if (Event.kind(target) == Event.DELIVERY) {
      counters.countDelivery(Event.hash(timeline.nowPs(), order, target));
      directory.deliver(Event.slot(target), (Message) requireNonNull(message));
    } else {
      links.handle(target, order, data, message);
    }
  }

  @Override
  public int keptEvents() {
    return links.idleHops();
  }

  @Override
  public void handleKeptEvents() {
    links.advanceIdleHops();
  }

  @Override
  public void resume(int slot) {
    directory.deliver(slot, RankMessage.Signal.WAKE);
  }

  @Override
  public Counts counts() {
    long events = 0;
    long messages = 0;
    long idlePolls = 0;
    long lastPollPs = 0;
    for (LaunchState launch : running) {
      LaunchCounters counters = launch.counters();
      events += counters.events();
      messages += counters.messages();
      idlePolls += counters.idlePolls();
      lastPollPs = Math.max(lastPollPs, counters.lastPollPs());
    }
    return new Counts(events, messages, idlePolls, lastPollPs);
  }

  @Override
  public int prefetch(ComingEvents events) {
    return prefetch.read(events);
  }
}
