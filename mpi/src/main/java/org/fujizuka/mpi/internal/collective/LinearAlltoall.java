package org.fujizuka.mpi.internal.collective;

import java.util.ArrayList;
import java.util.List;

/** Posts every receive and every send, then waits. */
final class LinearAlltoall {
  private LinearAlltoall() {}

  static void run(Team team, Operands operands) {
    List<Team.Transfer> transfers = new ArrayList<>();
    for (int step = 1; step < team.size(); step++) {
      transfers.add(team.irecv(operands.received().get(team.after(step)), team.after(step)));
    }
    for (int step = 1; step < team.size(); step++) {
      transfers.add(team.isend(operands.parts().get(team.after(-step)), team.after(-step)));
    }
    transfers.forEach(team::await);
  }
}
