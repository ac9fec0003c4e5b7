package org.fujizuka.mpi.internal.collective.rooted;

import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.Tree;
import org.fujizuka.mpi.internal.collective.exchange.DoublingAllgather;
import org.fujizuka.mpi.internal.collective.exchange.RingAllgather;

/** MPICH's long broadcast: a binomial scatter, and then an allgather of the scattered blocks. */
public final class ScatterBcast {
  private ScatterBcast() {}

  /** Gathers by recursive doubling, which needs a power of two of ranks. */
  public static Pipeline thenDoubling(Team team, Operands operands) {
    Parts blocks = Parts.even(operands.data(), team.size(), 1);
    int own = Tree.relative(team, operands.root());
    return scatter(team, blocks, operands.root())
        .followedBy(() -> DoublingAllgather.spread(team, blocks, own));
  }

  public static Pipeline thenRing(Team team, Operands operands) {
    Parts blocks = Parts.even(operands.data(), team.size(), 1);
    return scatter(team, blocks, operands.root())
        .followedBy(() -> RingAllgather.circulate(team, blocks, -operands.root()));
  }

  /** Leaves each rank with the block whose index is its distance from the root. */
  private static Pipeline scatter(Team team, Parts blocks, int root) {
    return BinomialScatter.down(
        team,
        Tree.inOrderBinomial(team, root),
        rank -> {
          int first = Math.floorMod(rank - root, team.size());
          return blocks.range(first, first + Tree.span(first, team.size()));
        });
  }
}
