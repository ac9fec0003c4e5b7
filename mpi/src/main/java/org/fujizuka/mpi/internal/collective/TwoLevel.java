package org.fujizuka.mpi.internal.collective;

import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Buffer;

/**
 * MPICH's collectives for several ranks on a node: inside each node, and among the nodes' first
 * ranks.
 */
final class TwoLevel {
  private TwoLevel() {}

  static void barrier(Team team) {
    Team node = team.ofNode();
    nest(node, Collective.BARRIER, Operands.NONE);
    if (node.rank() == 0) {
      nest(team.ofLeaders(), Collective.BARRIER, Operands.NONE);
    }
    nest(node, Collective.BCAST, Operands.of(Buffer.ofSize(1), 0));
  }

  static void allreduce(Team team, Buffer data) {
    Team node = team.ofNode();
    nest(node, Collective.REDUCE, Operands.of(data, 0));
    if (node.rank() == 0) {
      nest(team.ofLeaders(), Collective.ALLREDUCE, Operands.of(data, 0));
    }
    nest(node, Collective.BCAST, Operands.of(data, 0));
  }

  static void bcast(Team team, Buffer data, int root) {
    int rootNode = team.footprint().nodeOf(root);
    pass(team, data, root, team.footprint().rankAt(rootNode, 0));
    Team node = team.ofNode();
    if (node.rank() == 0) {
      nest(team.ofLeaders(), Collective.BCAST, Operands.of(data, rootNode));
    }
    nest(node, Collective.BCAST, Operands.of(data, 0));
  }

  static void reduce(Team team, Buffer data, int root) {
    int rootNode = team.footprint().nodeOf(root);
    Team node = team.ofNode();
    nest(node, Collective.REDUCE, Operands.of(data, 0));
    if (node.rank() == 0) {
      nest(team.ofLeaders(), Collective.REDUCE, Operands.of(data, rootNode));
    }
    pass(team, data, team.footprint().rankAt(rootNode, 0), root);
  }

  private static void nest(Team team, Collective collective, Operands operands) {
    if (team.size() > 1) {
      team.nest(collective, operands);
    }
  }

  static void pass(Team team, Buffer data, int from, int to) {
    if (from != to && team.rank() == from) {
      team.send(data, to);
    } else if (from != to && team.rank() == to) {
      team.recv(data, from);
    }
  }
}
