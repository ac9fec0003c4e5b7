package org.fujizuka.mpi.internal.collective;

import java.util.ArrayList;
import java.util.List;

/** Posts the receives and the sends for a batch of peers, then waits. */
final class LinearAlltoall {
  static final int MPICH_BATCH = 32;

  private LinearAlltoall() {}

  static void run(Team team, Operands operands, int batch) {
    for (int first = 1; first < team.size(); first += batch) {
      int end = Math.min(team.size(), first + batch);
      List<Team.Transfer> transfers = new ArrayList<>();
      for (int step = first; step < end; step++) {
        transfers.add(team.irecv(operands.received().get(team.after(step)), team.after(step)));
      }
      for (int step = first; step < end; step++) {
        transfers.add(team.isend(operands.parts().get(team.after(-step)), team.after(-step)));
      }
      transfers.forEach(team::await);
    }
  }
}
