package org.fujizuka.actors;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.longs.LongRBTreeSet;
import it.unimi.dsi.fastutil.longs.LongSortedSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.fujizuka.actors.launch.Platform;
import org.fujizuka.config.hardware.Network;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.NodeMessage;
import org.fujizuka.protocol.RankMessage;
import org.fujizuka.protocol.TniMessage;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.run.EventBatch;
import org.fujizuka.protocol.run.Halt;
import org.fujizuka.protocol.run.Step;
import org.fujizuka.protocol.run.WindowReport;
import org.jspecify.annotations.Nullable;

/**
 * A run of units with their event queue, links and actors, which all launches that run at one time
 * share. One thread owns it: that thread drives it through its {@link PartitionActor}, and reads it
 * between windows.
 */
public final class Partition {

  private final Platform ground;
  private final Network network;
  private final int firstNode;
  private final int nodes;
  private final EventQueue queue;
  private final Timeline timeline;
  private final Links links;
  private final Directory directory;
  private final Siding siding;
  private final Prefetch prefetch;
  private final List<Tenant> staying = new ArrayList<>();

  /** The times at which a launcher hears something from here. */
  private final LongSortedSet news = new LongRBTreeSet();

  /** Counts what launches that have left still send. */
  private @Nullable Tally leftovers;

  private long signedFor;
  private long commands;
  private @Nullable Throwable fault;

  public Partition(Platform ground, int index) {
    this.ground = ground;
    network = ground.machine().network();
    firstNode = ground.layout().firstNode(index);
    nodes = ground.layout().firstNode(index + 1) - firstNode;
    queue = new EventQueue(ground.windowPs(), firstNode, nodes);
    timeline = new Timeline(queue, ground.layout(), firstNode, nodes);
    links = new Links(ground, timeline, firstNode, nodes);
    directory = new Directory(this, timeline, firstNode, nodes, network.tnis());
    siding = new Siding(queue, timeline, directory, ground.windowPs());
    prefetch = new Prefetch(queue, directory, firstNode);
  }

  /** Takes a launch in. Launches are numbered from 0 as they come. */
  public void admit(LaunchPlan plan) {
    Tally tally = new Tally(firstNode, nodes, news::add);
    Servers servers = new Servers(plan, timeline, tally);
    Tenant tenant = new Tenant(timeline.tenants(), plan.routes(), tally, plan, servers, nodes);
    if (plan.recording().depth() != Recording.Depth.NONE) {
      tenant.recorder = new Recorder(plan, nodes * ground.routes().ports());
    }
    timeline.enter(tenant);
    staying.add(tenant);
    for (int node = firstNode; node < firstNode + nodes; node++) {
      timeline.moveTo(0, node, tenant.number);
      servers.prompt();
    }
    if (plan.storage().startsRanks()) {
      start(tenant.number, 0, plan.placement().ranks(), plan.startPs());
    }
  }

  /** Starts some of a launch's ranks, which its placement has by now. */
  public void start(int launch, int firstRank, int ranks, long startPs) {
    timeline.moveTo(0, firstNode, launch);
    Placement placement = plan().placement();
    timeline.tenant().widen(placement.mostPerNode());
    for (int node = firstNode; node < firstNode + nodes; node++) {
      int from = placement.ranksBefore(node, firstRank);
      int count = placement.ranksBefore(node, firstRank + ranks) - from;
      if (count > 0) {
        timeline.moveTo(0, node, launch);
        tally().expect(count);
        timeline.post(
            LaunchPlan.NODE_SLOT,
            startPs + ground.machine().startPs(),
            new NodeMessage.StartRanks(from, count, firstRank > 0));
      }
    }
  }

  /** Hands the launcher's answer to a rank, if that is on one of these nodes. */
  public void answer(int launch, int rank, long atPs, Message answer) {
    timeline.moveTo(0, firstNode, launch);
    Placement placement = plan().placement();
    int node = placement.node(rank);
    if (node >= firstNode && node < firstNode + nodes) {
      timeline.moveTo(0, node, launch);
      timeline.post(plan().rankSlot(placement.indexOnNode(rank)), atPs, answer);
    }
  }

  /** A signal takes as long to reach the ranks as the word to start them. */
  public void signal(Step.Signal signal) {
    for (int node = firstNode; node < firstNode + nodes; node++) {
      timeline.moveTo(0, node, signal.launch());
      for (int index = 0; index < plan().placement().ranksOn(node); index++) {
        timeline.post(
            plan().rankSlot(index),
            signal.sentPs() + ground.machine().startPs(),
            signal.number() == Step.SIGXCPU
                ? RankMessage.Signal.AT_LIMIT
                : RankMessage.Signal.TERMINATE);
      }
    }
  }

  /**
   * Takes a launch away, once its ranks have said what they wait for. The last one's actors stop
   * with the partition's.
   */
  LaunchResult.Part evict(int launch, ActorContext<?> context) {
    long nowPs = timeline.nowPs();
    siding.resumeAll(context);
    timeline.moveTo(nowPs, firstNode, launch);
    Tenant tenant = timeline.tenant();
    for (int node = 0; node < nodes && tenant.tally.finishPs() == Long.MAX_VALUE; node++) {
      for (int index = 0;
          plan().storage().startsRanks() && index < plan().placement().ranksOn(firstNode + node);
          index++) {
        Optional.ofNullable(tenant.rank(node, index))
            .ifPresent(rank -> tell(rank, RankMessage.Signal.INQUIRE));
      }
    }
    LaunchResult.Part part =
        tenant.tally.result(
            servers().remains(), tenant.recorder == null ? null : tenant.recorder.result());
    staying.remove(tenant);
    if (!staying.isEmpty()) {
      tenant.actors().map(ModelActor::self).forEach(context::stop);
      leftovers = leftovers == null ? new Tally(firstNode, nodes, _ -> {}) : leftovers;
      timeline.enter(new Tenant(launch, tenant.routes, leftovers, null, null, 0));
    }
    return part;
  }

  void advance(long window, ActorContext<?> context) {
    queue.open(window);
    prefetch.rewind();
    siding.holdNodes();
    do {
      for (int event = queue.take(); event != EventQueue.NONE; event = queue.take()) {
        prefetch.passed(event);
        handle(event, context);
      }
    } while (siding.resumeDue(window, context));
    queue.close();
  }

  Siding siding() {
    return siding;
  }

  private void handle(int event, ActorContext<?> context) {
    long target = queue.target(event);
    timeline.moveTo(queue.timePs(event), Event.node(target), Event.launch(target));
    tally().handled();
    switch (Event.kind(target)) {
      case Event.SHORT_HOP ->
          links.shortHop(
              queue.order(event),
              Event.slot(target),
              queue.route(event),
              requireNonNull(queue.message(event)));
      case Event.DELIVERY -> {
        tally().delivered(timeline.nowPs(), queue.order(event), target);
        directory.deliver(
            Event.slot(target), (Message) requireNonNull(queue.message(event)), context);
      }
      case Event.BOUNDARY_HOP ->
          links.boundaryHop(
              Event.slot(target), (TniMessage.Boundary) requireNonNull(queue.message(event)));
      default -> links.due(Event.slot(target));
    }
  }

  void tell(ModelActor actor, Message message) {
    long expected = signedFor + 1;
    SameThreadDispatcher.deliver(actor.cell(), message);
    if (signedFor != expected) {
      throw new IllegalStateException(
          actor.self().path().name() + " did not handle " + message, fault);
    }
  }

  void signForCommand() {
    commands++;
  }

  /** How many commands its actor has handled. */
  public long commands() {
    return commands;
  }

  void signForDelivery() {
    signedFor++;
  }

  void fail(Throwable another) {
    if (fault == null) {
      fault = another;
    }
  }

  /** The first fault of the emulator itself, after which the partition is of no use. */
  public @Nullable Throwable fault() {
    return fault;
  }

  /** Moves the events for other partitions to batches, and sums up what is pending here. */
  public WindowReport report(List<EventBatch> batches) {
    long earliestPs = timeline.flush(batches);
    long polls = 0;
    long latestPollPs = 0;
    long events = 0;
    long messages = 0;
    for (Tenant tenant : staying) {
      polls += tenant.tally.plannedPolls();
      latestPollPs = Math.max(latestPollPs, tenant.tally.latestPollPs());
      events += tenant.tally.events();
      messages += tenant.tally.messages();
    }
    return new WindowReport(
        Math.min(
            nextWindow(), earliestPs == Long.MAX_VALUE ? earliestPs : earliestPs / network.hopPs()),
        queue.size() + siding.size(),
        polls,
        latestPollPs,
        news.isEmpty() ? Long.MAX_VALUE : news.firstLong(),
        events,
        messages,
        List.of());
  }

  /** How each launch stands here at a halt. */
  public List<Halt.Status> statuses(long nowPs) {
    news.headSet(nowPs + 1).clear();
    return staying.stream().map(tenant -> tenant.tally.status(tenant.number, nowPs)).toList();
  }

  /** The first window in which this partition has an event, or {@code Long.MAX_VALUE}. */
  public long nextWindow() {
    return Math.min(queue.nextWindow(), siding.nextWindow());
  }

  /** Those of the launches that are here. */
  public List<Tally> tallies() {
    return staying.stream().map(tenant -> tenant.tally).toList();
  }

  boolean isStaying(int launch) {
    return staying.stream().anyMatch(tenant -> tenant.number == launch);
  }

  /** This and the next two are those of the launch being handled. */
  LaunchPlan plan() {
    return requireNonNull(timeline.tenant().plan);
  }

  Servers servers() {
    return requireNonNull(timeline.tenant().servers);
  }

  Tally tally() {
    return timeline.tenant().tally;
  }

  Platform ground() {
    return ground;
  }

  Network network() {
    return network;
  }

  Timeline timeline() {
    return timeline;
  }

  Links links() {
    return links;
  }
}
