package org.fujizuka.mpi.internal.collective;

import org.fujizuka.mpi.Buffer;

/** Equal blocks go up or down the in-order binomial tree, a whole subtree's in one message. */
public final class BinomialGather {
  private BinomialGather() {}

  public static void gather(Team team, Operands operands) {
    Tree tree = Tree.inOrderBinomial(team, operands.root());
    Parts subtree = subtree(team, operands);
    team.copy(operands.data(), subtree.get(0));
    for (int child : tree.children()) {
      team.recv(below(team, subtree, child), child);
    }
    if (tree.parent() != Tree.NONE) {
      team.send(subtree.whole(), tree.parent());
    } else if (operands.root() != 0) {
      Rotation.back(team, subtree.whole(), operands.parts());
    }
  }

  public static void scatter(Team team, Operands operands) {
    Tree tree = Tree.inOrderBinomial(team, operands.root());
    Parts subtree = subtree(team, operands);
    if (tree.parent() != Tree.NONE) {
      team.recv(subtree.whole(), tree.parent());
    } else if (operands.root() != 0) {
      Rotation.ownFirst(team, operands.parts(), subtree.whole());
    }
    for (int i = tree.children().length - 1; i >= 0; i--) {
      team.send(below(team, subtree, tree.children()[i]), tree.children()[i]);
    }
    team.copy(subtree.get(0), operands.data());
  }

  /** The blocks of this rank and those below it. */
  private static Parts subtree(Team team, Operands operands) {
    int span = Tree.span(Tree.relative(team, operands.root()), team.size());
    return team.rank() == 0 && operands.root() == 0
        ? operands.parts()
        : Parts.even(team.scratch(span * operands.data().bytes()), span, 1);
  }

  private static Buffer below(Team team, Parts subtree, int child) {
    int first = Math.floorMod(child - team.rank(), team.size());
    return subtree.range(first, Math.min(2 * first, subtree.count()));
  }
}
