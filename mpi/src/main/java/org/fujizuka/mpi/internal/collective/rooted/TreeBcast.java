package org.fujizuka.mpi.internal.collective.rooted;

import java.util.Arrays;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Algorithm;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Segments;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.Tree;
import org.jspecify.annotations.Nullable;

/** Segments flow down a tree, and each rank posts the next receive before it passes one on. */
public final class TreeBcast implements Pipeline {
  private final Team team;
  private final Tree tree;
  private final Segments segments;
  private final Team.Transfer[] sends;

  /** The next segment to pass on, and whether its receive has been waited for. */
  private int index;

  private boolean hasSegment;
  private Team.@Nullable Transfer nextReceive;
  private int awaitedSends;

  private TreeBcast(Team team, Operands operands, Tree tree) {
    this.team = team;
    this.tree = tree;
    segments = Segments.of(team, operands.data(), operands.segmentBytes());
    sends = new Team.Transfer[tree.children().length];
    awaitedSends = sends.length;
    nextReceive = receive(0);
  }

  public static Algorithm.Body down(Tree.Shape shape) {
    return (team, operands) -> new TreeBcast(team, operands, shape.place(team, operands.root()));
  }

  /** The root sends the whole vector to every other rank. */
  public static Pipeline linear(Team team, Operands operands) {
    return down(Tree::flat).start(team, operands.inSegments(0));
  }

  /** Blocks for a broadcast that the library needs for itself. */
  public static void binomial(Team team, Operands operands) {
    team.complete(down(Tree::binomial).start(team, operands));
  }

  @Override
  public Team.@Nullable Transfer advance() {
    while (awaitedSends == sends.length) {
      if (hasSegment) {
        Buffer segment = segments.get(index++);
        Arrays.setAll(sends, child -> team.isend(segment, tree.children()[child]));
        awaitedSends = 0;
        hasSegment = false;
      } else if (index == segments.count()) {
        return null;
      } else {
        Team.Transfer current = nextReceive;
        nextReceive = receive(index + 1);
        hasSegment = true;
        if (current != null) {
          return current;
        }
      }
    }
    return sends[awaitedSends++];
  }

  private Team.@Nullable Transfer receive(int segment) {
    return tree.parent() == Tree.NONE || segment >= segments.count()
        ? null
        : team.irecv(segments.get(segment), tree.parent());
  }
}
