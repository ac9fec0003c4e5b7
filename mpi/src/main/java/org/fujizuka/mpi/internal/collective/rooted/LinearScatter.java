package org.fujizuka.mpi.internal.collective.rooted;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Team;

/** The root sends to each rank in order, and waits for each send before it starts the next. */
public final class LinearScatter {
  private LinearScatter() {}

  public static void run(Team team, Operands operands) {
    if (team.rank() != operands.root()) {
      if (operands.data().bytes() > 0) {
        team.recv(operands.data(), operands.root());
      }
      return;
    }
    team.copy(operands.parts().get(team.rank()), operands.data());
    for (int rank = 0; rank < team.size(); rank++) {
      Buffer block = operands.parts().get(rank);
      if (rank != team.rank() && block.bytes() > 0) {
        team.send(block, rank);
      }
    }
  }
}
