package org.fujizuka.mpi.internal.collective.exchange;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;

/** Exchanges with the two neighbours in turn, two blocks at a time. For an even size. */
public final class NeighborAllgather {
  private NeighborAllgather() {}

  public static Pipeline start(Team team, Operands operands) {
    Parts parts = operands.parts();
    int mate = team.rank() ^ 1;
    return team.exchanging(parts.get(team.rank()), mate, parts.get(mate), mate)
        .followedBy(() -> Pipeline.repeat(1, team.size() / 2, step -> passPair(team, parts, step)));
  }

  private static Pipeline passPair(Team team, Parts parts, int step) {
    int partner = team.after(side(team, step));
    return team.exchanging(pair(team, parts, step - 1), partner, pair(team, parts, step), partner);
  }

  private static int side(Team team, int step) {
    return (team.rank() + step) % 2 == 0 ? 1 : -1;
  }

  /** The pair that comes in a step. It travels one rank a step, so it started that many away. */
  private static Buffer pair(Team team, Parts parts, int step) {
    int first = team.after(side(team, step) * step) & ~1;
    return parts.range(first, first + 2);
  }
}
