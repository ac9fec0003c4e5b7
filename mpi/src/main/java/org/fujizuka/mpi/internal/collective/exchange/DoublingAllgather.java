package org.fujizuka.mpi.internal.collective.exchange;

import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Team;

/** Exchanges all that a rank has with rank XOR 1, 2, 4, and so on. For a power of two. */
public final class DoublingAllgather {
  private DoublingAllgather() {}

  public static void run(Team team, Operands operands) {
    for (int bit = 1; bit < team.size(); bit *= 2) {
      int partner = team.rank() ^ bit;
      int own = team.rank() & -bit;
      int theirs = partner & -bit;
      team.exchange(
          operands.parts().range(own, own + bit),
          partner,
          operands.parts().range(theirs, theirs + bit),
          partner);
    }
  }
}
