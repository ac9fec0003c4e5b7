package org.fujizuka.mpi.internal.collective.reduction;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;

/** All send to the root, which combines from the last rank down. */
public final class LinearReduce {
  private LinearReduce() {}

  public static Pipeline start(Team team, Operands operands) {
    Buffer data = operands.data();
    if (team.rank() != operands.root()) {
      return team.sending(data, operands.root());
    }
    Buffer result = team.scratch(data.bytes());
    Buffer inbox = team.scratch(data.bytes());
    return Pipeline.repeat(
            0,
            team.size(),
            done -> {
              int rank = team.size() - 1 - done;
              Buffer next = rank == team.rank() ? data : inbox;
              return Pipeline.onlyIf(rank != team.rank(), () -> team.receiving(inbox, rank))
                  .then(
                      done == 0 ? () -> team.copy(next, result) : () -> team.combine(next, result));
            })
        .then(() -> team.copy(result, data));
  }
}
