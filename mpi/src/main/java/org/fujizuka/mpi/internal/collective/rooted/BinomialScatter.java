package org.fujizuka.mpi.internal.collective.rooted;

import java.util.function.IntFunction;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Rotation;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.Tree;

/** Equal blocks go down the in-order binomial tree, those of a whole subtree in one message. */
public final class BinomialScatter {
  private BinomialScatter() {}

  public static Pipeline start(Team team, Operands operands) {
    Tree tree = Tree.inOrderBinomial(team, operands.root());
    Parts subtree = BinomialGather.subtree(team, operands);
    if (tree.parent() == Tree.NONE && operands.root() != 0) {
      Rotation.ownFirst(team, operands.parts(), subtree.whole());
    }
    return down(
            team,
            tree,
            rank ->
                rank == team.rank() ? subtree.whole() : BinomialGather.below(team, subtree, rank))
        .then(() -> team.copy(subtree.get(0), operands.data()));
  }

  /** Receives the blocks of this rank's subtree, and sends each child its own, the last first. */
  static Pipeline down(Team team, Tree tree, IntFunction<Buffer> ofSubtree) {
    int[] children = tree.children();
    return Pipeline.onlyIf(
            tree.parent() != Tree.NONE,
            () -> team.receiving(ofSubtree.apply(team.rank()), tree.parent()))
        .followedBy(
            () ->
                Pipeline.repeat(
                    0,
                    children.length,
                    sent -> {
                      int child = children[children.length - 1 - sent];
                      return team.sending(ofSubtree.apply(child), child);
                    }));
  }
}
