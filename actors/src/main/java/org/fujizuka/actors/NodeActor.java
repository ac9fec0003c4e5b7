package org.fujizuka.actors;

import java.util.stream.IntStream;
import org.fujizuka.config.Machine;
import org.fujizuka.jobs.Placement;
import org.fujizuka.protocol.GateMessage;
import org.fujizuka.protocol.LaunchResult;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.NodeMessage;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.RankMessage;
import org.fujizuka.protocol.StorageMessage;
import org.jspecify.annotations.Nullable;

/**
 * A node: it starts its ranks, hands out gates, keeps the memory ledger and the LLIO client with
 * its page cache, and tells {@code mpiexec} when its ranks have all ended or one has failed.
 */
final class NodeActor extends ModelActor {
  /** The shell's status for a process that was killed. */
  private static final int KILLED = 137;

  private final int ranks;
  private final GatePool gates;
  private final MemoryLedger ledger;
  private @Nullable Server client;
  private int exited;

  NodeActor(Partition partition, int ranks) {
    super(partition);
    this.ranks = ranks;
    gates = new GatePool(machine().gates(), partition.network().tnis());
    ledger = new MemoryLedger(ranks);
  }

  private Machine machine() {
    return partition.plan().booking().machine();
  }

  @Override
  void onMessage(Message message) {
    if (message instanceof StorageMessage forClient) {
      if (client == null) {
        client = partition.servers().start(Server.CLIENT);
      }
      client.receive(forClient);
      return;
    }
    switch ((NodeMessage) message) {
      case NodeMessage.Launch _ ->
          IntStream.range(0, ranks)
              .forEach(index -> post(partition.plan().rankSlot(index), RankMessage.Signal.START));
      case NodeMessage.RankExited exit -> onRankExited(exit);
      case NodeMessage.Holding holding -> onHolding(holding);
      case NodeMessage.ReserveGates request -> onReserveGates(request);
      case NodeMessage.ReleaseGates release -> {
        gates.release(release.network());
        post(LaunchPlan.GATE_SLOT, new GateMessage.Close(release.network()));
      }
    }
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
                  heardPs(),
                  exit.rank(),
                  exit.status(),
                  false,
                  "rank " + exit.rank() + " " + exit.cause() + "."));
    } else if (++exited == ranks) {
      partition.tally().finish(ranks, heardPs());
    }
  }

  private void onHolding(NodeMessage.Holding holding) {
    int node = partition.timeline().node();
    long limitBytes =
        machine().processor().usableMemoryBytes() - partition.plan().storage().addedCacheBytes();
    long bytes = ledger.enter(holding);
    partition.tally().held(node, Math.min(bytes, limitBytes));
    if (bytes > limitBytes) {
      Placement placement = partition.plan().placement();
      partition
          .tally()
          .fail(
              new LaunchResult.Failure(
                  heardPs(),
                  placement.rankAt(node, holding.rankIndex()),
                  KILLED,
                  true,
                  "node "
                      + machine()
                          .packaging()
                          .nodeId(partition.plan().booking().block().coordinates(node))
                      + " ran out of memory: "
                      + ledger.itemise(limitBytes, index -> placement.rankAt(node, index))
                      + (partition.plan().storage().addedCacheBytes() > 0
                          ? " A smaller --llio cn-cache-size leaves more, too."
                          : "")));
    }
  }

  private void onReserveGates(NodeMessage.ReserveGates request) {
    boolean granted = gates.reserve(request.network(), request.relayGates());
    if (request.ticket() >= 0) {
      post(
          partition.plan().rankSlot(request.rankIndex()),
          new PeerMessage.Answer(request.ticket(), granted, null));
    }
  }
}
