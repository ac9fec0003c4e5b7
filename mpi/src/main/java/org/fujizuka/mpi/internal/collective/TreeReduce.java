package org.fujizuka.mpi.internal.collective;

import static java.util.Objects.requireNonNull;

import org.fujizuka.mpi.Buffer;

/** Segments flow up a tree. A rank combines its children's in order, with one receive ahead. */
public final class TreeReduce {
  private TreeReduce() {}

  public static void binomial(Team team, Operands operands) {
    run(team, operands, Tree.inOrderBinomial(team, operands.root()));
  }

  /** It keeps the ranks' order, and so suits any operation. */
  static void inOrder(Team team, Operands operands) {
    run(team, operands, Tree.inOrderBinary(team));
    int last = team.size() - 1;
    if (operands.root() != last && team.rank() == last) {
      team.send(operands.data(), operands.root());
    } else if (operands.root() != last && team.rank() == operands.root()) {
      team.recv(operands.data(), last);
    }
  }

  static void run(Team team, Operands operands, Tree tree) {
    Segments segments = Segments.of(team, operands.data(), operands.segmentBytes());
    int[] children = tree.children();
    long receives = (long) segments.count() * children.length;
    long room = Math.min(segments.bytes(), operands.data().bytes());
    Parts inboxes = Parts.even(team.scratch(receives == 0 ? 0 : 2 * room), 2, 1);
    // Only the root has a receive buffer to sum into.
    team.hold(receives == 0 || team.rank() == operands.root() ? 0 : operands.data().bytes());
    Team.Transfer next = receives == 0 ? null : team.irecv(inboxes.get(0), children[0]);
    long done = 0;
    for (int index = 0; index < segments.count(); index++) {
      Buffer segment = segments.get(index);
      for (int child = 0; child < children.length; child++, done++) {
        Team.Transfer current = requireNonNull(next);
        next =
            done + 1 == receives
                ? null
                : team.irecv(
                    inboxes.get((int) (done + 1) & 1), children[(child + 1) % children.length]);
        team.await(current);
        team.combine(inboxes.get((int) done & 1), segment);
      }
      if (tree.parent() != Tree.NONE) {
        team.send(segment, tree.parent());
      }
    }
  }
}
