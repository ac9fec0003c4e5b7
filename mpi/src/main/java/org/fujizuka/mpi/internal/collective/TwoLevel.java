package org.fujizuka.mpi.internal.collective;

import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.group.Footprint;

/**
 * The steps of which MPICH's two-level algorithms are composed. Some run inside each node, and some
 * among the nodes' leaders, which are their first ranks. The selection rules choose the algorithm
 * of each step.
 */
public final class TwoLevel {
  private TwoLevel() {}

  /** A collective among the ranks of each node, with the leader as its root. */
  public static Algorithm.Body inNode(Collective collective) {
    return (team, operands) -> nest(team.ofNode(), collective, Operands.of(operands.data(), 0));
  }

  /** A collective among the leaders. Its root, if it has one, is the leader of the root's node. */
  public static Algorithm.Body amongLeaders(Collective collective) {
    return (team, operands) -> {
      Footprint nodes = team.footprint();
      int root = collective.isRooted() ? nodes.nodeOf(operands.root()) : 0;
      return nodes.indexOnNode(team.rank()) == 0
          ? nest(team.ofLeaders(), collective, Operands.of(operands.data(), root))
          : Pipeline.ended();
    };
  }

  /** Each leader releases the ranks of its node, with a broadcast of one byte. */
  public static Algorithm.Body releaseNode() {
    return (team, _) -> nest(team.ofNode(), Collective.BCAST, Operands.of(Buffer.ofSize(1), 0));
  }

  public static Algorithm.Body rootToItsLeader() {
    return (team, operands) ->
        team.passing(operands.data(), operands.root(), leaderOfRoot(team, operands));
  }

  public static Algorithm.Body leaderToRoot() {
    return (team, operands) ->
        team.passing(operands.data(), leaderOfRoot(team, operands), operands.root());
  }

  private static int leaderOfRoot(Team team, Operands operands) {
    return team.footprint().rankAt(team.footprint().nodeOf(operands.root()), 0);
  }

  private static Pipeline nest(Team level, Collective collective, Operands operands) {
    return level.size() > 1 ? level.nested(collective, operands) : Pipeline.ended();
  }
}
