package org.fujizuka.mpi.internal.collective.rooted;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Rotation;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.Tree;

/** Equal blocks go up the in-order binomial tree, those of a whole subtree in one message. */
public final class BinomialGather {
  private BinomialGather() {}

  public static Pipeline start(Team team, Operands operands) {
    Tree tree = Tree.inOrderBinomial(team, operands.root());
    Parts subtree = subtree(team, operands);
    team.copy(operands.data(), subtree.get(0));
    int[] children = tree.children();
    Pipeline gathering =
        Pipeline.repeat(
            0,
            children.length,
            at -> team.receiving(below(team, subtree, children[at]), children[at]));
    if (tree.parent() != Tree.NONE) {
      return gathering.followedBy(() -> team.sending(subtree.whole(), tree.parent()));
    }
    return operands.root() == 0
        ? gathering
        : gathering.then(() -> Rotation.back(team, subtree.whole(), operands.parts()));
  }

  /** The blocks of this rank and those below it. */
  static Parts subtree(Team team, Operands operands) {
    int span = Tree.span(Tree.relative(team, operands.root()), team.size());
    if (team.rank() == 0 && operands.root() == 0) {
      return operands.parts();
    }
    // Measured scatters show no time for fresh pages, even with 256 MiB in a subtree.
    long bytes = span * operands.data().bytes();
    team.hold(bytes);
    return Parts.even(team.staging(bytes), span, 1);
  }

  /** The blocks of a child and of the ranks below it. */
  static Buffer below(Team team, Parts subtree, int child) {
    int first = Math.floorMod(child - team.rank(), team.size());
    return subtree.range(first, Math.min(2 * first, subtree.count()));
  }
}
