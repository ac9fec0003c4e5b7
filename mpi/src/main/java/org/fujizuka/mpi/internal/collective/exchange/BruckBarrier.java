package org.fujizuka.mpi.internal.collective.exchange;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Team;

/** Sends to the rank 1, 2, 4, and so on ahead, and receives from the rank as far behind. */
public final class BruckBarrier {
  private BruckBarrier() {}

  public static void run(Team team, Operands operands) {
    Buffer nothing = Buffer.ofSize(0);
    for (int distance = 1; distance < team.size(); distance *= 2) {
      team.exchange(nothing, team.after(distance), nothing, team.after(-distance));
    }
  }
}
