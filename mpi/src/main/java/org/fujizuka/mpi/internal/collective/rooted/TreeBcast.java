package org.fujizuka.mpi.internal.collective.rooted;

import java.util.Arrays;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Algorithm;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Segments;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.Tree;
import org.jspecify.annotations.Nullable;

/** Segments flow down a tree, and each rank posts the next receive before it passes one on. */
public final class TreeBcast {
  private TreeBcast() {}

  public static Algorithm.Body down(Tree.Shape shape) {
    return (team, operands) -> run(team, operands, shape.place(team, operands.root()));
  }

  /** The root sends the whole vector to every other rank. */
  public static void linear(Team team, Operands operands) {
    run(team, operands.inSegments(0), Tree.flat(team, operands.root()));
  }

  public static void binomial(Team team, Operands operands) {
    run(team, operands, Tree.binomial(team, operands.root()));
  }

  static void run(Team team, Operands operands, Tree tree) {
    Segments segments = Segments.of(team, operands.data(), operands.segmentBytes());
    Team.Transfer[] sends = new Team.Transfer[tree.children().length];
    Team.Transfer next = receive(team, tree, segments, 0);
    for (int index = 0; index < segments.count(); index++) {
      Team.Transfer current = next;
      next = receive(team, tree, segments, index + 1);
      if (current != null) {
        team.await(current);
      }
      Buffer segment = segments.get(index);
      Arrays.setAll(sends, child -> team.isend(segment, tree.children()[child]));
      for (Team.Transfer send : sends) {
        team.await(send);
      }
    }
  }

  private static Team.@Nullable Transfer receive(
      Team team, Tree tree, Segments segments, int index) {
    return tree.parent() == Tree.NONE || index >= segments.count()
        ? null
        : team.irecv(segments.get(index), tree.parent());
  }
}
