package org.fujizuka.mpi.internal.collective.exchange;

import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Team;

/** Exchanges with the two neighbours in turn, two blocks at a time. For an even size. */
public final class NeighborAllgather {
  private NeighborAllgather() {}

  public static void run(Team team, Operands operands) {
    Parts parts = operands.parts();
    int pairs = team.size() / 2;
    int mate = team.rank() ^ 1;
    team.exchange(parts.get(team.rank()), mate, parts.get(mate), mate);
    int held = team.rank() / 2;
    for (int step = 1; step < pairs; step++) {
      int side = (team.rank() + step) % 2 == 0 ? 1 : -1;
      int partner = team.after(side);
      // A pair travels one rank a step, so it started that many ranks away.
      int coming = team.after(side * step) / 2;
      team.exchange(
          parts.range(2 * held, 2 * held + 2),
          partner,
          parts.range(2 * coming, 2 * coming + 2),
          partner);
      held = coming;
    }
  }
}
