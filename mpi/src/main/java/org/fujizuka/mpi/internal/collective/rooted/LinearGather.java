package org.fujizuka.mpi.internal.collective.rooted;

import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;

/**
 * The root receives from each rank in order, and waits for each block before it asks for the next.
 */
public final class LinearGather {
  private LinearGather() {}

  public static Pipeline start(Team team, Operands operands) {
    if (team.rank() != operands.root()) {
      return Pipeline.onlyIf(
          operands.data().bytes() > 0, () -> team.sending(operands.data(), operands.root()));
    }
    team.copy(operands.data(), operands.parts().get(team.rank()));
    return operands.forOthersBlocks(team, team::receiving);
  }
}
