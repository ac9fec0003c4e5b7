package org.fujizuka.mpi.internal.collective;

/** A long broadcast: a binomial scatter, and then an allgather by doubling or round a ring. */
final class ScatterBcast {
  private ScatterBcast() {}

  /** Doubling needs a power of two. */
  static void run(Team team, Operands operands, boolean doubling) {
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
    for (int bit = 1; doubling && bit < size; bit *= 2) {
      int partner = team.after((v ^ bit) - v);
      int theirs = (v ^ bit) & -bit;
      team.exchange(
          blocks.range(v & -bit, (v & -bit) + bit),
          partner,
          blocks.range(theirs, theirs + bit),
          partner);
    }
    if (!doubling) {
      Ring.gather(team, blocks, -operands.root());
    }
  }
}
