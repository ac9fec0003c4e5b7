package org.fujizuka.mpi.internal.collective.rooted;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Team;

/**
 * The root receives from each rank in order, and waits for each block before it asks for the next.
 */
public final class LinearGather {
  private LinearGather() {}

  public static void run(Team team, Operands operands) {
    if (team.rank() != operands.root()) {
      if (operands.data().bytes() > 0) {
        team.send(operands.data(), operands.root());
      }
      return;
    }
    team.copy(operands.data(), operands.parts().get(team.rank()));
    for (int rank = 0; rank < team.size(); rank++) {
      Buffer block = operands.parts().get(rank);
      if (rank != team.rank() && block.bytes() > 0) {
        team.recv(block, rank);
      }
    }
  }
}
