package org.fujizuka.mpi.internal.collective.tofu;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.Tree;
import org.fujizuka.mpi.internal.collective.rooted.BinomialGather;
import org.fujizuka.mpi.internal.collective.rooted.BinomialScatter;
import org.fujizuka.mpi.internal.collective.rooted.TreeBcast;

/** The root tells each rank where to write, and each puts its block there. */
public final class SimpleGather {
  private SimpleGather() {}

  /** With equal blocks one address serves all ranks, so the root broadcasts it. */
  public static Pipeline start(Team team, Operands operands) {
    team.registerBuffers();
    Pipeline announcing = team.announcingOnGates();
    if (announcing == null) {
      announcing =
          TreeBcast.down(Tree::binomial)
              .start(team, Operands.of(Buffer.ofSize(Long.BYTES), operands.root()));
    }
    return announcing.followedBy(() -> putBlocks(team, operands));
  }

  /** In the v form the root first gathers the ranks' sizes, and scatters an address to each. */
  public static Pipeline startV(Team team, Operands operands) {
    team.registerBuffers();
    Operands words =
        Operands.of(Buffer.ofSize(Long.BYTES), DoubleSpread.addresses(team), operands.root());
    return BinomialGather.start(team, words)
        .followedBy(() -> BinomialScatter.start(team, words))
        .followedBy(() -> putBlocks(team, operands));
  }

  private static Pipeline putBlocks(Team team, Operands operands) {
    int root = operands.root();
    if (team.rank() != root) {
      return Pipeline.onlyIf(
          operands.data().bytes() > 0,
          () -> Pipeline.of(team.put(operands.data(), root, 0, team.rank())));
    }
    team.copy(operands.data(), operands.parts().get(root));
    return operands.forOthersBlocks(
        team, (block, rank) -> Pipeline.of(team.expect(block, rank, 0)));
  }
}
