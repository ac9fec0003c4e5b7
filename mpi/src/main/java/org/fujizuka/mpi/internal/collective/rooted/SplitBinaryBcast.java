package org.fujizuka.mpi.internal.collective.rooted;

import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Segments;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.Tree;

/** Each half goes down one subtree of a binary tree. Then the two sides swap them in pairs. */
public final class SplitBinaryBcast {
  private SplitBinaryBcast() {}

  public static void run(Team team, Operands operands) {
    Parts halves = Parts.even(operands.data(), 2, 1);
    if (team.size() < 3 || halves.get(1).bytes() < Math.max(1, operands.segmentBytes())) {
      TreeBcast.down(Tree::pipeline).run(team, operands);
      return;
    }
    Tree tree = Tree.binary(team, operands.root());
    int v = Tree.relative(team, operands.root());
    if (v == 0) {
      sendHalves(team, operands, halves, tree);
      return;
    }
    int own = 1 - v % 2;
    Segments segments = Segments.of(team, halves.get(own), operands.segmentBytes());
    for (int index = 0; index < segments.count(); index++) {
      team.recv(segments.get(index), tree.parent());
      for (int child : tree.children()) {
        team.send(segments.get(index), child);
      }
    }
    if (own == 0 && v == team.size() - 1) {
      team.recv(halves.get(1), operands.root());
    } else {
      int partner = team.after(own == 0 ? 1 : -1);
      team.exchange(halves.get(own), partner, halves.get(1 - own), partner);
    }
  }

  private static void sendHalves(Team team, Operands operands, Parts halves, Tree tree) {
    Segments first = Segments.of(team, halves.get(0), operands.segmentBytes());
    Segments second = Segments.of(team, halves.get(1), operands.segmentBytes());
    for (int index = 0; index < first.count(); index++) {
      team.send(first.get(index), tree.children()[0]);
      if (index < second.count()) {
        team.send(second.get(index), tree.children()[1]);
      }
    }
    if (team.size() % 2 == 0) {
      team.send(halves.get(1), team.after(-1));
    }
  }
}
