package org.fujizuka.mpi.internal.collective.reduction;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Algorithm;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Segments;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.Tree;
import org.jspecify.annotations.Nullable;

/**
 * Segments flow up a tree. A rank combines those of its children in order, and posts each receive
 * one ahead.
 */
public final class TreeReduce implements Pipeline {
  private final Team team;
  private final Tree tree;
  private final Segments segments;
  private final Parts inboxes;
  private final long receives;

  /** The segment that is being summed. */
  private int index;

  // The receives that have been combined, whether one more has been waited for, and the next.
  private long done;
  private boolean hasReceived;
  private Team.@Nullable Transfer nextReceive;

  private TreeReduce(Team team, Operands operands, Tree tree) {
    this.team = team;
    this.tree = tree;
    segments = Segments.of(team, operands.data(), operands.segmentBytes());
    receives = (long) segments.count() * tree.children().length;
    long room = Math.min(segments.bytes(), operands.data().bytes());
    inboxes = Parts.even(team.scratch(receives == 0 ? 0 : 2 * room), 2, 1);
    // Only the root has a receive buffer to sum into.
    long sumBytes = receives == 0 || team.rank() == operands.root() ? 0 : operands.data().bytes();
    team.hold(sumBytes);
    team.spend(team.costs().memory().allocatingPs(sumBytes));
    nextReceive = receive(0);
  }

  public static Algorithm.Body up(Tree.Shape shape) {
    return (team, operands) -> new TreeReduce(team, operands, shape.place(team, operands.root()));
  }

  /** Reduces on the last rank and passes the result to the root, which keeps the ranks' order. */
  public static Pipeline inOrder(Team team, Operands operands) {
    return new TreeReduce(team, operands, Tree.inOrderBinary(team))
        .followedBy(() -> team.passing(operands.data(), team.size() - 1, operands.root()));
  }

  @Override
  public Team.@Nullable Transfer advance() {
    if (hasReceived) {
      team.combine(inboxes.get((int) done++ & 1), segments.get(index));
      hasReceived = false;
    }
    while (index < segments.count()) {
      if (done < (index + 1L) * tree.children().length) {
        Team.Transfer current = nextReceive;
        nextReceive = receive(done + 1);
        hasReceived = true;
        return current;
      }
      Buffer sum = segments.get(index++);
      if (tree.parent() != Tree.NONE) {
        return team.isend(sum, tree.parent());
      }
    }
    return null;
  }

  private Team.@Nullable Transfer receive(long number) {
    int[] children = tree.children();
    return number == receives
        ? null
        : team.irecv(inboxes.get((int) number & 1), children[(int) (number % children.length)]);
  }
}
