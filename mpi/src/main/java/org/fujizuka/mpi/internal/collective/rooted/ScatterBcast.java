package org.fujizuka.mpi.internal.collective.rooted;

import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.Tree;
import org.fujizuka.mpi.internal.collective.exchange.RingAllgather;

/** MPICH's long broadcast: a binomial scatter, and then an allgather of the scattered blocks. */
public final class ScatterBcast {
  private ScatterBcast() {}

  /** Gathers by recursive doubling, which needs a power of two of ranks. */
  public static void thenDoubling(Team team, Operands operands) {
    Parts blocks = scatter(team, operands);
    int v = Tree.relative(team, operands.root());
    for (int bit = 1; bit < team.size(); bit *= 2) {
      int partner = team.after((v ^ bit) - v);
      int own = v & -bit;
      int theirs = (v ^ bit) & -bit;
      team.exchange(
          blocks.range(own, own + bit), partner, blocks.range(theirs, theirs + bit), partner);
    }
  }

  public static void thenRing(Team team, Operands operands) {
    RingAllgather.circulate(team, scatter(team, operands), -operands.root());
  }

  /** Leaves each rank with the block whose index is its distance from the root. */
  private static Parts scatter(Team team, Operands operands) {
    int size = team.size();
    int v = Tree.relative(team, operands.root());
    Parts blocks = Parts.even(operands.data(), size, 1);
    Tree tree = Tree.inOrderBinomial(team, operands.root());
    if (tree.parent() != Tree.NONE) {
      team.recv(blocks.range(v, v + Tree.span(v, size)), tree.parent());
    }
    for (int i = tree.children().length - 1; i >= 0; i--) {
      int child = v + (1 << i);
      team.send(blocks.range(child, child + Tree.span(child, size)), tree.children()[i]);
    }
    return blocks;
  }
}
