package org.fujizuka.mpi.internal.collective.reduction;

import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Team;

/**
 * An allreduce that reduces on rank 0 and then broadcasts, each by the algorithm that the rules
 * choose.
 */
public final class ReduceThenBcast {
  private ReduceThenBcast() {}

  public static void run(Team team, Operands operands) {
    team.nest(Collective.REDUCE, Operands.of(operands.data(), 0));
    team.nest(Collective.BCAST, Operands.of(operands.data(), 0));
  }
}
