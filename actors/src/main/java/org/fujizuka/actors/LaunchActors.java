package org.fujizuka.actors;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.fujizuka.actors.gate.GateActor;
import org.fujizuka.actors.launch.PartitionContext;
import org.fujizuka.actors.rank.RankActor;
import org.fujizuka.actors.rank.RankContext;
import org.fujizuka.actors.rank.RankProcess;
import org.fujizuka.actors.server.Servers;
import org.fujizuka.actors.server.StorageSystem;
import org.jspecify.annotations.Nullable;

/** The actors and the storage servers that belong to one launch in one partition. */
final class LaunchActors {
  /** A gate's node, and its communicator's barrier network. */
  record GateAddress(int node, long network) {}

  final StorageSystem storage;
  final Servers servers;
  final Function<RankContext, RankProcess> processes;
  final Map<GateAddress, GateActor> gates = new HashMap<>();

  private final int nodes;
  private @Nullable RankActor[] ranks = new RankActor[0];
  private int ranksPerNode;

  LaunchActors(
      PartitionContext context,
      StorageSystem storage,
      Function<RankContext, RankProcess> processes) {
    this.storage = storage;
    this.processes = processes;
    servers = new Servers(context, storage);
    nodes = context.timeline().nodes();
  }

  void ensureRanksPerNode(int most) {
    if (most > ranksPerNode) {
      @Nullable RankActor[] wider = new RankActor[nodes * most];
      for (int node = 0; node < nodes; node++) {
        System.arraycopy(ranks, node * ranksPerNode, wider, node * most, ranksPerNode);
      }
      ranks = wider;
      ranksPerNode = most;
    }
  }

  /** Null if the rank has not started. {@code node} counts from the partition's first. */
  @Nullable RankActor rank(int node, int index) {
    return ranks[node * ranksPerNode + index];
  }

  void setRank(int node, int index, RankActor actor) {
    ranks[node * ranksPerNode + index] = actor;
  }

  /** The ranks that have started, node by node. */
  Stream<RankActor> startedRanks() {
    return Arrays.stream(ranks).filter(Objects::nonNull);
  }
}
