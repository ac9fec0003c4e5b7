package org.fujizuka.mpi.internal.collective.rooted;

import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;

/** The root sends to each rank in order, and waits for each send before it starts the next. */
public final class LinearScatter {
  private LinearScatter() {}

  public static Pipeline start(Team team, Operands operands) {
    if (team.rank() != operands.root()) {
      return Pipeline.onlyIf(
          operands.data().bytes() > 0, () -> team.receiving(operands.data(), operands.root()));
    }
    team.copy(operands.parts().get(team.rank()), operands.data());
    return operands.forOthersBlocks(team, team::sending);
  }
}
