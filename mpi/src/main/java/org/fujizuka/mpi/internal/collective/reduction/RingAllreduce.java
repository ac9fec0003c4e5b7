package org.fujizuka.mpi.internal.collective.reduction;

import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.exchange.RingAllgather;

/**
 * Cuts the vector into a block for each rank. One lap of a ring reduces them, and one gathers them.
 */
public final class RingAllreduce {
  private RingAllreduce() {}

  public static void run(Team team, Operands operands) {
    Parts blocks = Parts.even(operands.data(), team.size(), team.elementBytes());
    RingReduceScatter.circulate(team, blocks, 1);
    RingAllgather.circulate(team, blocks, 1);
  }
}
