package org.fujizuka.mpi.internal.collective.reduction;

import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.rooted.TreeBcast;

/** A linear reduce on rank 0, and then a linear broadcast. */
public final class LinearAllreduce {
  private LinearAllreduce() {}

  public static Pipeline start(Team team, Operands operands) {
    Operands onFirstRank = Operands.of(operands.data(), 0);
    return LinearReduce.start(team, onFirstRank)
        .followedBy(() -> TreeBcast.linear(team, onFirstRank));
  }
}
