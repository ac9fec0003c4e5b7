package org.fujizuka.mpi.internal.collective.rooted;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Segments;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.Tree;

/** Each half goes down one subtree of a binary tree. Then the two sides swap them in pairs. */
public final class SplitBinaryBcast {
  private SplitBinaryBcast() {}

  public static Pipeline start(Team team, Operands operands) {
    Parts halves = Parts.even(operands.data(), 2, 1);
    if (team.size() < 3 || halves.get(1).bytes() < Math.max(1, operands.segmentBytes())) {
      return TreeBcast.down(Tree::pipeline).start(team, operands);
    }
    Tree tree = Tree.binary(team, operands.root());
    int v = Tree.relative(team, operands.root());
    if (v == 0) {
      return sendHalves(team, operands, halves, tree);
    }
    int own = 1 - v % 2;
    int partner = team.after(own == 0 ? 1 : -1);
    Segments segments = Segments.of(team, halves.get(own), operands.segmentBytes());
    return Pipeline.repeat(0, segments.count(), index -> passOn(team, tree, segments.get(index)))
        .followedBy(
            () ->
                own == 0 && v == team.size() - 1
                    ? team.receiving(halves.get(1), operands.root())
                    : team.exchanging(halves.get(own), partner, halves.get(1 - own), partner));
  }

  private static Pipeline passOn(Team team, Tree tree, Buffer segment) {
    int[] children = tree.children();
    return team.receiving(segment, tree.parent())
        .followedBy(
            () -> Pipeline.repeat(0, children.length, at -> team.sending(segment, children[at])));
  }

  private static Pipeline sendHalves(Team team, Operands operands, Parts halves, Tree tree) {
    Pipeline segments =
        Pipeline.repeat(
            0,
            2 * Segments.of(team, halves.get(0), operands.segmentBytes()).count(),
            turn -> {
              Segments half = Segments.of(team, halves.get(turn % 2), operands.segmentBytes());
              return turn / 2 < half.count()
                  ? team.sending(half.get(turn / 2), tree.children()[turn % 2])
                  : Pipeline.ended();
            });
    return team.size() % 2 == 0
        ? segments.followedBy(() -> team.sending(halves.get(1), team.after(-1)))
        : segments;
  }
}
