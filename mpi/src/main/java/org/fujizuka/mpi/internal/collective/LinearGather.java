package org.fujizuka.mpi.internal.collective;

import java.util.function.ObjIntConsumer;
import org.fujizuka.mpi.Buffer;

/** The root receives from each rank in order, or sends to each, and waits every time. */
public final class LinearGather {
  private LinearGather() {}

  public static void gather(Team team, Operands operands) {
    if (team.rank() != operands.root()) {
      if (operands.data().bytes() > 0) {
        team.send(operands.data(), operands.root());
      }
      return;
    }
    team.copy(operands.data(), operands.parts().get(team.rank()));
    forOthers(team, operands.parts(), team::recv);
  }

  public static void scatter(Team team, Operands operands) {
    if (team.rank() != operands.root()) {
      if (operands.data().bytes() > 0) {
        team.recv(operands.data(), operands.root());
      }
      return;
    }
    team.copy(operands.parts().get(team.rank()), operands.data());
    forOthers(team, operands.parts(), team::send);
  }

  private static void forOthers(Team team, Parts parts, ObjIntConsumer<Buffer> move) {
    for (int rank = 0; rank < team.size(); rank++) {
      Buffer block = parts.get(rank);
      if (rank != team.rank() && block.bytes() > 0) {
        move.accept(block, rank);
      }
    }
  }
}
