package org.fujizuka.actors;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.fujizuka.config.Network;
import org.fujizuka.protocol.ActorKind;
import org.fujizuka.protocol.EventBatch;
import org.fujizuka.protocol.GateMessage;
import org.fujizuka.protocol.LaunchResult;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.NodeMessage;
import org.fujizuka.protocol.RankMessage;
import org.fujizuka.protocol.TniMessage;
import org.jspecify.annotations.Nullable;

/**
 * A run of units with their event queue, links and actors. One thread owns it for the whole launch:
 * that thread drives it through its {@link PartitionActor}, and reads it between windows.
 */
public final class Partition {
  private record GateAddress(int node, long network) {}

  private static final Props ON_THIS_THREAD = SameThreadDispatcher.props();

  private final LaunchPlan plan;
  private final Network network;
  private final int firstNode;
  private final int nodes;
  private final int slots;
  private final EventQueue queue;
  private final Timeline timeline;
  private final Links links;
  private final Tally tally;
  private final Servers servers;
  private final @Nullable ActorRef<Message>[] actors;
  private final Map<GateAddress, ActorRef<Message>> gates = new HashMap<>();

  private final Long2ObjectMap<ActorRef<Message>> serverActors = new Long2ObjectOpenHashMap<>();
  private long signedFor;
  private long commands;
  private @Nullable Throwable fault;

  @SuppressWarnings("unchecked") // Java has no generic arrays.
  public Partition(LaunchPlan plan, int index) {
    this.plan = plan;
    network = plan.network();
    firstNode = plan.layout().firstNode(index);
    nodes = plan.layout().firstNode(index + 1) - firstNode;
    slots = plan.rankSlot(plan.placement().mostPerNode());
    queue = new EventQueue(plan.windowPs(), firstNode, nodes);
    timeline = new Timeline(queue, plan.layout(), firstNode, nodes);
    links = new Links(plan, timeline, firstNode, nodes);
    tally = new Tally(firstNode, nodes);
    actors = (ActorRef<Message>[]) new ActorRef<?>[nodes * slots];
    servers = new Servers(plan, timeline, tally);
    for (int node = firstNode; node < firstNode + nodes; node++) {
      timeline.moveTo(0, node);
      servers.prompt();
      if (plan.storage().startsRanks() && plan.placement().ranksOn(node) > 0) {
        tally.expect(plan.placement().ranksOn(node));
        timeline.post(LaunchPlan.NODE_SLOT, plan.beginPs(), new NodeMessage.Launch());
      }
    }
  }

  void advance(long window, ActorContext<?> context) {
    queue.open(window);
    int handled = 0;
    for (int event = queue.take(); event != EventQueue.NONE; event = queue.take()) {
      handle(event, context);
      handled++;
    }
    tally.handled(handled);
  }

  private void handle(int event, ActorContext<?> context) {
    long target = queue.target(event);
    timeline.moveTo(queue.timePs(event), Event.node(target));
    switch (Event.kind(target)) {
      case Event.SHORT_HOP ->
          links.shortHop(
              queue.order(event),
              Event.slot(target),
              queue.route(event),
              requireNonNull(queue.message(event)));
      case Event.DELIVERY -> {
        Message message = (Message) requireNonNull(queue.message(event));
        tally.delivered(timeline.nowPs(), queue.order(event), target);
        if (Event.slot(target) < LaunchPlan.SERVER_SLOTS) {
          deliver(Event.node(target), Event.slot(target), message, context);
        } else if (Event.slot(target) == LaunchPlan.GATE_SLOT) {
          deliverToGate(Event.node(target), message, context);
        } else {
          deliverToServer(target, message, context);
        }
      }
      case Event.BOUNDARY_HOP ->
          links.boundaryHop((TniMessage.Boundary) requireNonNull(queue.message(event)));
      default -> links.due(Event.slot(target));
    }
  }

  private void deliver(int node, int slot, Message message, ActorContext<?> context) {
    int address = (node - firstNode) * slots + slot;
    ActorRef<Message> actor = actors[address];
    if (actor == null) {
      actor = spawn(node, slot, context);
      actors[address] = actor;
    }
    tell(actor, message);
  }

  private void deliverToServer(long target, Message message, ActorContext<?> context) {
    ActorRef<Message> actor = serverActors.get(target);
    if (actor == null) {
      int number = Event.slot(target) - LaunchPlan.SERVER_SLOTS;
      ActorKind kind = Server.kind(number);
      actor =
          spawn(
              kind,
              kind.word() + "-" + Event.node(target) + "-" + number,
              new ServerActor(this, servers.start(number)),
              context);
      serverActors.put(target, actor);
    }
    tell(actor, message);
  }

  private void deliverToGate(int node, Message arrived, ActorContext<?> context) {
    // A signal that met a busy link comes as a head, which has no body, and a tail.
    Message body =
        switch (arrived) {
          case TniMessage.Boundary boundary -> boundary.put().body();
          case TniMessage.Put put -> put.body();
          default -> arrived;
        };
    if (!(body instanceof GateMessage message)) {
      return;
    }
    GateAddress address = new GateAddress(node, message.network());
    if (message instanceof GateMessage.Close) {
      ActorRef<Message> closed = gates.remove(address);
      if (closed != null) {
        context.stop(closed);
      }
    } else {
      tell(
          gates.computeIfAbsent(
              address,
              _ ->
                  spawn(
                      ActorKind.GATE,
                      "gate-" + node + "-" + Long.toHexString(message.network()),
                      new GateActor(this, message.network()),
                      context)),
          message);
    }
  }

  private void tell(ActorRef<Message> actor, Message message) {
    long expected = signedFor + 1;
    actor.tell(message);
    if (signedFor != expected) {
      throw new IllegalStateException(actor.path().name() + " did not handle " + message, fault);
    }
  }

  private ActorRef<Message> spawn(int node, int slot, ActorContext<?> context) {
    int index = slot - plan.rankSlot(0);
    if (slot == LaunchPlan.NODE_SLOT) {
      return spawn(
          ActorKind.NODE,
          "node-" + node,
          new NodeActor(this, plan.placement().ranksOn(node)),
          context);
    } else if (index < 0) {
      return spawn(
          ActorKind.TNI,
          "tni-" + node + "-" + (slot - LaunchPlan.tniSlot(0)),
          new TniActor(this, slot),
          context);
    }
    int rank = plan.placement().rankAt(node, index);
    return spawn(ActorKind.RANK, "rank-" + rank, new RankActor(this, rank, slot), context);
  }

  private ActorRef<Message> spawn(
      ActorKind kind, String name, ModelActor behavior, ActorContext<?> context) {
    tally.started(kind);
    return context.spawn(plan.wrapper().apply(behavior), name, ON_THIS_THREAD);
  }

  /** Asks every rank what it waits for. */
  void inquire(ActorContext<?> context) {
    for (int node = firstNode; node < firstNode + nodes; node++) {
      for (int index = 0; index < plan.placement().ranksOn(node); index++) {
        deliver(node, plan.rankSlot(index), RankMessage.Signal.INQUIRE, context);
      }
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

  /**
   * Moves the events for other partitions to batches; returns the first window that any event of
   * either kind needs.
   */
  public long flush(List<EventBatch> batches) {
    long earliestPs = timeline.flush(batches);
    return Math.min(
        queue.nextWindow(),
        earliestPs == Long.MAX_VALUE ? earliestPs : earliestPs / network.hopPs());
  }

  /** The first window in which this partition has an event, or {@code Long.MAX_VALUE}. */
  public long nextWindow() {
    return queue.nextWindow();
  }

  public long pendingEvents() {
    return queue.size();
  }

  /** What it has counted, and what its servers hold at the end. */
  public LaunchResult.Part result() {
    return tally.result(servers.remains());
  }

  Servers servers() {
    return servers;
  }

  public Tally tally() {
    return tally;
  }

  LaunchPlan plan() {
    return plan;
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
