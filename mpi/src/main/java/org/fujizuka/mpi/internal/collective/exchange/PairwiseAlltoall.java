package org.fujizuka.mpi.internal.collective.exchange;

import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;

/** Sends to each rank ahead in turn, and receives from the one as far behind. */
public final class PairwiseAlltoall {
  private PairwiseAlltoall() {}

  public static Pipeline start(Team team, Operands operands) {
    operands.copyOwnBlock(team);
    return Pipeline.repeat(
        1,
        team.size(),
        step ->
            team.exchanging(
                operands.parts().get(team.after(step)),
                team.after(step),
                operands.received().get(team.after(-step)),
                team.after(-step)));
  }
}
