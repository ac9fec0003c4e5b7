package org.fujizuka.actors;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.pekko.actor.Actor;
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
  final Map<GateAddress, Actor> gates = new HashMap<>();

  private final int firstNode;
  private final int nodes;

  // Each rank's actor and its behaviour, node by node. Both are null until the rank has started.
  private @Nullable Actor[] actors = new Actor[0];
  private @Nullable RankActor[] ranks = new RankActor[0];
  private int ranksPerNode;

  LaunchActors(
      PartitionContext context,
      StorageSystem storage,
      Function<RankContext, RankProcess> processes) {
    this.storage = storage;
    this.processes = processes;
    servers = new Servers(context, storage);
    firstNode = context.timeline().firstNode();
    nodes = context.timeline().nodes();
  }

  void ensureRanksPerNode(int most) {
    if (most > ranksPerNode) {
      @Nullable Actor[] moreActors = new Actor[nodes * most];
      @Nullable RankActor[] moreRanks = new RankActor[nodes * most];
      for (int node = 0; node < nodes; node++) {
        System.arraycopy(actors, node * ranksPerNode, moreActors, node * most, ranksPerNode);
        System.arraycopy(ranks, node * ranksPerNode, moreRanks, node * most, ranksPerNode);
      }
      actors = moreActors;
      ranks = moreRanks;
      ranksPerNode = most;
    }
  }

  /** Where the rank with this index on a node is kept. */
  int place(int node, int index) {
    return (node - firstNode) * ranksPerNode + index;
  }

  @Nullable Actor actor(int place) {
    return actors[place];
  }

  @Nullable RankActor rank(int place) {
    return ranks[place];
  }

  void setRank(int place, Actor actor, RankActor rank) {
    actors[place] = actor;
    ranks[place] = rank;
  }

  /** The ranks that have started, node by node. */
  Stream<Actor> startedRanks() {
    return Arrays.stream(actors).filter(Objects::nonNull);
  }
}
