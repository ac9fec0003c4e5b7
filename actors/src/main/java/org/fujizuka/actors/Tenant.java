package org.fujizuka.actors;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.fujizuka.config.torus.Routes;
import org.jspecify.annotations.Nullable;

/** One launch in one partition: its counts, and the actors that are its alone. */
final class Tenant {
  record GateAddress(int node, long network) {}

  final int number;
  final Routes routes;
  final Tally tally;
  final Map<GateAddress, ModelActor> gates = new HashMap<>();

  /** Both null once it has left. Its last packets still cross the links. */
  final @Nullable LaunchPlan plan;

  final @Nullable Servers servers;

  /** Null unless the launch is recorded. */
  @Nullable Recorder recorder;

  private final int nodes;
  private @Nullable ModelActor[] ranks = new ModelActor[0];
  private int perNode;

  Tenant(
      int number,
      Routes routes,
      Tally tally,
      @Nullable LaunchPlan plan,
      @Nullable Servers servers,
      int nodes) {
    this.number = number;
    this.routes = routes;
    this.tally = tally;
    this.plan = plan;
    this.servers = servers;
    this.nodes = nodes;
  }

  /** Makes room for so many ranks on each node. */
  void widen(int most) {
    if (most > perNode) {
      @Nullable ModelActor[] wider = new ModelActor[nodes * most];
      for (int node = 0; node < nodes; node++) {
        System.arraycopy(ranks, node * perNode, wider, node * most, perNode);
      }
      ranks = wider;
      perNode = most;
    }
  }

  /** {@code node} counts from the partition's first. */
  @Nullable ModelActor rank(int node, int index) {
    return ranks[node * perNode + index];
  }

  void seat(int node, int index, ModelActor actor) {
    ranks[node * perNode + index] = actor;
  }

  Stream<ModelActor> actors() {
    return Stream.concat(Arrays.stream(ranks).filter(Objects::nonNull), gates.values().stream());
  }
}
