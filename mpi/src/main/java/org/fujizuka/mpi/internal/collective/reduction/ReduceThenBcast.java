package org.fujizuka.mpi.internal.collective.reduction;

import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;

/**
 * An allreduce that reduces on rank 0 and then broadcasts, each by the algorithm that the rules
 * choose.
 */
public final class ReduceThenBcast {
  private ReduceThenBcast() {}

  public static Pipeline start(Team team, Operands operands) {
    Operands onFirstRank = Operands.of(operands.data(), 0);
    return team.nested(Collective.REDUCE, onFirstRank)
        .followedBy(() -> team.nested(Collective.BCAST, onFirstRank));
  }
}
