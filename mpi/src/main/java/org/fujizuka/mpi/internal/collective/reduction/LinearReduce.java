package org.fujizuka.mpi.internal.collective.reduction;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Team;

/** All send to the root, which combines from the last rank down. */
public final class LinearReduce {
  private LinearReduce() {}

  public static void run(Team team, Operands operands) {
    Buffer data = operands.data();
    if (team.rank() != operands.root()) {
      team.send(data, operands.root());
      return;
    }
    Buffer result = team.scratch(data.bytes());
    Buffer inbox = team.scratch(data.bytes());
    for (int rank = team.size() - 1; rank >= 0; rank--) {
      if (rank != team.rank()) {
        team.recv(inbox, rank);
      }
      Buffer next = rank == team.rank() ? data : inbox;
      if (rank == team.size() - 1) {
        team.copy(next, result);
      } else {
        team.combine(next, result);
      }
    }
    team.copy(result, data);
  }
}
