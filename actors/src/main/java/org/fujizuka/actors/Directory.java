package org.fujizuka.actors;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.pekko.actor.Actor;
import org.apache.pekko.actor.typed.Behavior;
import org.fujizuka.actors.gate.GateActor;
import org.fujizuka.actors.launch.ActorSlots;
import org.fujizuka.actors.launch.PartitionContext;
import org.fujizuka.actors.network.Links;
import org.fujizuka.actors.network.TniActor;
import org.fujizuka.actors.node.NodeActor;
import org.fujizuka.actors.rank.RankActor;
import org.fujizuka.actors.server.Server;
import org.fujizuka.actors.server.ServerActor;
import org.fujizuka.actors.server.Servers;
import org.fujizuka.kernel.Event;
import org.fujizuka.kernel.Timeline;
import org.fujizuka.kernel.pekko.ActorGroup;
import org.fujizuka.kernel.pekko.ModelActor;
import org.fujizuka.protocol.GateMessage;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.RankMessage;
import org.fujizuka.protocol.result.ActorKind;
import org.jspecify.annotations.Nullable;

/**
 * Finds the actor in a slot of the current node, and starts it at its first message. Nodes, TNIs
 * and servers serve all launches, while ranks and gates belong to one.
 */
final class Directory {
  private final PartitionContext context;
  private final Timeline timeline;
  private final Links links;
  private final ActorGroup group;
  private final UnaryOperator<Behavior<Message>> wrapper;
  private final int firstNode;

  /** The slots below this one are a node's own actor and its TNIs. */
  private final int firstRankSlot;

  private final int nodes;

  /** By slot and then by node, since most jobs use only some of a node's TNIs. */
  private final @Nullable Actor[] nodesAndTnis;

  /** The behaviour that the TNIs of each number share, once one of them has started. */
  private final @Nullable TniActor[] tnis;

  private final Long2ObjectMap<Actor> servers = new Long2ObjectOpenHashMap<>();
  private final Supplier<Servers> currentServers = this::serversOfCurrent;

  /** By launch number, and null for a launch that has been removed. */
  private @Nullable LaunchActors[] launches = new LaunchActors[0];

  Directory(
      PartitionContext context,
      Links links,
      ActorGroup group,
      UnaryOperator<Behavior<Message>> wrapper) {
    this.context = context;
    this.links = links;
    this.group = group;
    this.wrapper = wrapper;
    timeline = context.timeline();
    firstNode = timeline.firstNode();
    firstRankSlot = ActorSlots.rank(context.network(), 0);
    nodes = timeline.nodes();
    nodesAndTnis = new Actor[nodes * firstRankSlot];
    tnis = new TniActor[context.network().tnis()];
  }

  /** Adds the launch with the next number. */
  void add(LaunchActors actors) {
    launches = Arrays.copyOf(launches, launches.length + 1);
    launches[launches.length - 1] = actors;
  }

  /** The actors of the current launch. */
  LaunchActors current() {
    return requireNonNull(launches[timeline.launch()]);
  }

  private Servers serversOfCurrent() {
    return current().servers;
  }

  /** Stops the current launch's ranks and gates. */
  void removeCurrent() {
    current().startedRanks().forEach(group::stop);
    current().gates.values().forEach(group::stop);
    launches[timeline.launch()] = null;
  }

  /** Asks each of the current launch's ranks what it waits for. */
  void inquireOfRanks() {
    current().startedRanks().forEach(rank -> group.deliver(rank, RankMessage.Signal.INQUIRE));
  }

  /** Of a removed launch, only the packets for TNIs are delivered, since they still take time. */
  void deliver(int slot, Message message) {
    if (slot != ActorSlots.NODE && slot < firstRankSlot) {
      group.deliver(nodeOrTni(slot), message);
      return;
    }
    LaunchActors launch = launches[timeline.launch()];
    if (launch == null) {
      return;
    }
    if (slot == ActorSlots.NODE) {
      group.deliver(nodeOrTni(slot), message);
    } else if (slot < ActorSlots.SERVERS) {
      group.deliver(rank(launch, slot - firstRankSlot), message);
    } else if (slot == ActorSlots.GATE) {
      deliverToGate(launch, message);
    } else {
      group.deliver(server(slot - ActorSlots.SERVERS), message);
    }
  }

  /** Null for a launch that has been removed. */
  @Nullable LaunchActors of(int launch) {
    return launches[launch];
  }

  /** The TNI that a coming delivery is for, or null if that has not started. */
  @Nullable Actor startedTni(long target) {
    return nodesAndTnis[place(Event.node(target), Event.slot(target))];
  }

  /** Reads that TNI's state. The result is arbitrary. */
  int prefetchTni(long target, @Nullable Object message) {
    TniActor tni = tnis[Event.slot(target) - ActorSlots.tni(0)];
    return tni == null ? 0 : tni.prefetch(target, message);
  }

  private int place(int node, int slot) {
    return slot * nodes + node - firstNode;
  }

  private Actor nodeOrTni(int slot) {
    int at = place(timeline.node(), slot);
    Actor actor = nodesAndTnis[at];
    if (actor == null) {
      actor = startNodeOrTni(slot);
      nodesAndTnis[at] = actor;
    }
    return actor;
  }

  private Actor startNodeOrTni(int slot) {
    if (slot == ActorSlots.NODE) {
      return start(ActorKind.NODE, "", new NodeActor(context, currentServers));
    }
    int number = slot - ActorSlots.tni(0);
    TniActor tni = tnis[number];
    if (tni == null) {
      tni = new TniActor(context, links, number);
      tnis[number] = tni;
    }
    return start(ActorKind.TNI, "-" + number, tni);
  }

  private Actor rank(LaunchActors launch, int index) {
    Actor actor = launch.actor(launch.place(timeline.node(), index));
    return actor == null ? startRank(launch, index) : actor;
  }

  private Actor startRank(LaunchActors launch, int index) {
    RankActor rank = new RankActor(context, index, launch.storage.disk(), launch.processes);
    Actor actor = start(ActorKind.RANK, "-" + index + launchSuffix(), rank);
    launch.setRank(launch.place(timeline.node(), index), actor, rank);
    return actor;
  }

  private Actor server(int number) {
    long address = Server.address(timeline.node(), number);
    Actor actor = servers.get(address);
    if (actor == null) {
      actor = start(Server.kind(number), "-" + number, new ServerActor(number, currentServers));
      servers.put(address, actor);
    }
    return actor;
  }

  private void deliverToGate(LaunchActors launch, Message arrived) {
    GateMessage message = GateActor.unwrap(arrived);
    if (message == null) {
      return;
    }
    LaunchActors.GateAddress address =
        new LaunchActors.GateAddress(timeline.node(), message.network());
    if (message instanceof GateMessage.Close) {
      Optional.ofNullable(launch.gates.remove(address)).ifPresent(group::stop);
    } else {
      group.deliver(launch.gates.computeIfAbsent(address, this::startGate), message);
    }
  }

  private Actor startGate(LaunchActors.GateAddress address) {
    return start(
        ActorKind.GATE,
        "-" + Long.toHexString(address.network()) + launchSuffix(),
        new GateActor(context, links, address.network()));
  }

  private String launchSuffix() {
    return timeline.launch() == 0 ? "" : "@" + timeline.launch();
  }

  /**
   * The actor is a child of its node's, and shares its name with its like in other nodes. On a node
   * that has no actor, it is the partition's child, and its name has the node's number.
   */
  private Actor start(ActorKind kind, String suffix, ModelActor<Message> behavior) {
    context.counters().countActor(kind);
    Actor node = nodesAndTnis[place(timeline.node(), ActorSlots.NODE)];
    String name =
        node == null
            ? kind.word() + "-" + timeline.node() + suffix
            : (kind.word() + suffix).intern();
    return group.start(behavior, wrapper.apply(behavior), name, node);
  }
}
