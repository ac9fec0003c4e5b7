package org.fujizuka.mpi.internal.collective.rooted;

import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Rotation;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.Tree;

/** Equal blocks go down the in-order binomial tree, those of a whole subtree in one message. */
public final class BinomialScatter {
  private BinomialScatter() {}

  public static void run(Team team, Operands operands) {
    Tree tree = Tree.inOrderBinomial(team, operands.root());
    Parts subtree = BinomialGather.subtree(team, operands);
    if (tree.parent() != Tree.NONE) {
      team.recv(subtree.whole(), tree.parent());
    } else if (operands.root() != 0) {
      Rotation.ownFirst(team, operands.parts(), subtree.whole());
    }
    for (int i = tree.children().length - 1; i >= 0; i--) {
      team.send(BinomialGather.below(team, subtree, tree.children()[i]), tree.children()[i]);
    }
    team.copy(subtree.get(0), operands.data());
  }
}
