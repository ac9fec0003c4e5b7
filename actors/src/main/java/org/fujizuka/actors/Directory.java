package org.fujizuka.actors;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.fujizuka.actors.server.Server;
import org.fujizuka.protocol.GateMessage;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.TniMessage;
import org.fujizuka.protocol.result.ActorKind;
import org.jspecify.annotations.Nullable;

/**
 * A partition's actors. Each starts at its first message. Nodes, TNIs and servers serve all
 * launches.
 */
final class Directory {
  private static final Props ON_THIS_THREAD = SameThreadDispatcher.props();

  private final Partition partition;
  private final Timeline timeline;
  private final int firstNode;
  private final int slots;
  private final @Nullable ModelActor[] hardware;
  private final Long2ObjectMap<ModelActor> servers = new Long2ObjectOpenHashMap<>();

  Directory(Partition partition, Timeline timeline, int firstNode, int nodes, int tnis) {
    this.partition = partition;
    this.timeline = timeline;
    this.firstNode = firstNode;
    slots = LaunchPlan.tniSlot(tnis);
    hardware = new ModelActor[nodes * slots];
  }

  /**
   * To an actor of the node and the launch being handled. One that has left gets nothing but its
   * last packets.
   */
  void deliver(int slot, Message message, ActorContext<?> context) {
    if (slot != LaunchPlan.NODE_SLOT && slot < slots) {
      partition.tell(hardware(slot, context), message);
    } else if (timeline.tenant().plan == null) {
      return;
    } else if (slot == LaunchPlan.NODE_SLOT) {
      partition.tell(hardware(slot, context), message);
    } else if (slot < LaunchPlan.SERVER_SLOTS) {
      partition.tell(rank(slot, context), message);
    } else if (slot == LaunchPlan.GATE_SLOT) {
      deliverToGate(message, context);
    } else {
      partition.tell(server(slot - LaunchPlan.SERVER_SLOTS, context), message);
    }
  }

  /** The target of a coming delivery, if it is a node, a TNI or a rank that has started. */
  @Nullable ModelActor started(long target) {
    int slot = Event.slot(target);
    int node = Event.node(target) - firstNode;
    if (slot < slots) {
      return hardware[node * slots + slot];
    }
    Tenant tenant = timeline.tenant(Event.launch(target));
    return slot < LaunchPlan.SERVER_SLOTS && tenant.plan != null
        ? tenant.rank(node, slot - slots)
        : null;
  }

  /** Of a target that has {@link #started}, with no need to read the actor. */
  boolean isRank(long target) {
    return Event.slot(target) >= slots;
  }

  private ModelActor hardware(int slot, ActorContext<?> context) {
    int address = (timeline.node() - firstNode) * slots + slot;
    ModelActor actor = hardware[address];
    if (actor == null) {
      actor =
          slot == LaunchPlan.NODE_SLOT
              ? spawn(ActorKind.NODE, "node-" + timeline.node(), new NodeActor(partition), context)
              : spawn(
                  ActorKind.TNI,
                  "tni-" + timeline.node() + "-" + (slot - LaunchPlan.tniSlot(0)),
                  new TniActor(partition, slot),
                  context);
      hardware[address] = actor;
    }
    return actor;
  }

  private ModelActor rank(int slot, ActorContext<?> context) {
    Tenant tenant = timeline.tenant();
    ModelActor actor = tenant.rank(timeline.node() - firstNode, slot - slots);
    if (actor == null) {
      int rank = partition.plan().placement().rankAt(timeline.node(), slot - slots);
      actor =
          spawn(
              ActorKind.RANK,
              "rank-" + rank + suffix(),
              new RankActor(partition, rank, slot),
              context);
      tenant.seat(timeline.node() - firstNode, slot - slots, actor);
    }
    return actor;
  }

  private String suffix() {
    return timeline.tenant().number == 0 ? "" : "@" + timeline.tenant().number;
  }

  private ModelActor server(int number, ActorContext<?> context) {
    long address = Server.address(timeline.node(), number);
    ModelActor actor = servers.get(address);
    if (actor == null) {
      ActorKind kind = Server.kind(number);
      actor =
          spawn(
              kind,
              kind.word() + "-" + timeline.node() + "-" + number,
              new ServerActor(partition, number),
              context);
      servers.put(address, actor);
    }
    return actor;
  }

  private void deliverToGate(Message arrived, ActorContext<?> context) {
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
    Map<Tenant.GateAddress, ModelActor> gates = timeline.tenant().gates;
    Tenant.GateAddress address = new Tenant.GateAddress(timeline.node(), message.network());
    if (message instanceof GateMessage.Close) {
      Optional.ofNullable(gates.remove(address)).map(ModelActor::self).ifPresent(context::stop);
    } else {
      partition.tell(
          gates.computeIfAbsent(
              address,
              _ ->
                  spawn(
                      ActorKind.GATE,
                      "gate-"
                          + address.node()
                          + "-"
                          + Long.toHexString(address.network())
                          + suffix(),
                      new GateActor(partition, address.network()),
                      context)),
          message);
    }
  }

  private ModelActor spawn(
      ActorKind kind, String name, ModelActor behavior, ActorContext<?> context) {
    partition.tally().started(kind);
    behavior.start(
        context.spawn(partition.ground().wrapper().apply(behavior), name, ON_THIS_THREAD));
    return behavior;
  }
}
