package org.fujizuka.mpi.internal.collective.exchange;

import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Team;

/** Sends to each rank ahead in turn, and receives from the one as far behind. */
public final class PairwiseAlltoall {
  private PairwiseAlltoall() {}

  public static void run(Team team, Operands operands) {
    operands.copyOwnBlock(team);
    for (int step = 1; step < team.size(); step++) {
      team.exchange(
          operands.parts().get(team.after(step)),
          team.after(step),
          operands.received().get(team.after(-step)),
          team.after(-step));
    }
  }
}
