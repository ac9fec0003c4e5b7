package org.fujizuka.actors;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.fujizuka.actors.server.Server;
import org.fujizuka.config.Machine;
import org.fujizuka.protocol.GateMessage;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.NodeMessage;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.RankMessage;
import org.fujizuka.protocol.StorageMessage;
import org.fujizuka.protocol.result.LaunchResult;

/**
 * A node: it starts ranks, hands out gates, keeps the memory ledger and the LLIO client with its
 * page cache, and tells {@code mpiexec} when a rank has ended. Launches that share it share its
 * gates and its memory.
 */
final class NodeActor extends ModelActor {
  private final GatePool gates;

  /** One for each launch that has had ranks here. */
  private final List<MemoryLedger> ledgers = new ArrayList<>(1);

  NodeActor(Partition partition) {
    super(partition);
    gates = new GatePool(machine().gates(), partition.network().tnis());
  }

  private Machine machine() {
    return partition.ground().machine();
  }

  private int launch() {
    return partition.timeline().tenant().number;
  }

  @Override
  void onMessage(Message message) {
    if (message instanceof StorageMessage forClient) {
      partition.servers().at(Server.CLIENT, Map.of()).receive(forClient);
      return;
    }
    switch ((NodeMessage) message) {
      case NodeMessage.StartRanks launch -> onLaunch(launch);
      case NodeMessage.RankExited exit -> onRankExited(exit);
      case NodeMessage.Home home ->
          new NodeMemory(partition, ledger()).settle(home.rankIndex(), home.home());
      case NodeMessage.MemoryUse holding -> onHolding(holding);
      case NodeMessage.ReserveGates request -> onReserveGates(request);
      case NodeMessage.ReleaseGates release -> {
        gates.release(launch(), release.network());
        post(LaunchPlan.GATE_SLOT, new GateMessage.Close(release.network()));
      }
      case NodeMessage.Spawn spawn -> partition.tally().spawn(heardPs(), spawn.request());
    }
  }

  private void onLaunch(NodeMessage.StartRanks launch) {
    sweep();
    if (ledgers.stream().noneMatch(ledger -> ledger.launch == launch())) {
      ledgers.add(new MemoryLedger(launch()));
    }
    ledger().add(launch.ranks(), launch.spawned());
    IntStream.range(0, launch.ranks())
        .forEach(
            index ->
                post(
                    partition.plan().rankSlot(launch.firstIndex() + index),
                    RankMessage.Signal.START));
  }

  /** Takes back what launches that have left still held. */
  private void sweep() {
    if (ledgers.size() > 1 || (ledgers.size() == 1 && ledgers.getFirst().launch != launch())) {
      ledgers.removeIf(ledger -> !partition.isStaying(ledger.launch));
      gates.keepOnly(partition::isStaying);
    }
  }

  private MemoryLedger ledger() {
    for (MemoryLedger ledger : ledgers) {
      if (ledger.launch == launch()) {
        return ledger;
      }
    }
    throw new IllegalStateException("launch " + launch() + " has no rank here");
  }

  private void post(int slot, Message message) {
    partition.timeline().post(slot, partition.timeline().nowPs() + 1, message);
  }

  private long heardPs() {
    return partition.timeline().nowPs() + machine().exitPs();
  }

  private void onRankExited(NodeMessage.RankExited exit) {
    if (exit.status() != 0) {
      partition
          .tally()
          .fail(
              new LaunchResult.Failure(
                  exit.finalised() ? Long.MAX_VALUE : heardPs(),
                  exit.rank(),
                  exit.status(),
                  LaunchResult.Cause.RANK,
                  "rank " + exit.rank() + " " + exit.cause() + "."));
    }
    if (exit.status() != 0 && !exit.finalised()) {
      return;
    }
    partition.tally().finish(1, heardPs());
    if (ledger().releaseIfSpawned(partition.plan().placement().indexOnNode(exit.rank()))) {
      partition.tally().exited(exit.rank());
    }
  }

  private void onHolding(NodeMessage.MemoryUse holding) {
    sweep();
    long othersBytes = 0;
    for (MemoryLedger ledger : ledgers) {
      othersBytes += ledger.launch == launch() ? 0 : ledger.totalBytes();
    }
    new NodeMemory(partition, ledger()).enter(holding, othersBytes);
  }

  private void onReserveGates(NodeMessage.ReserveGates request) {
    sweep();
    boolean granted = gates.reserve(launch(), request.network(), request.relayGates());
    if (request.ticket() >= 0) {
      post(
          partition.plan().rankSlot(request.rankIndex()),
          new PeerMessage.Answer(request.ticket(), granted, null));
    }
  }
}
