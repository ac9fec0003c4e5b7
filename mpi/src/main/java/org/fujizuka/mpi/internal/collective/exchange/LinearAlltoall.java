package org.fujizuka.mpi.internal.collective.exchange;

import java.util.ArrayList;
import java.util.List;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Team;

/** Posts the receives and the sends for all peers, or for a batch at a time, and waits for them. */
public final class LinearAlltoall {
  private LinearAlltoall() {}

  public static void run(Team team, Operands operands) {
    exchange(team, operands, team.size());
  }

  public static void inBatches(Team team, Operands operands) {
    exchange(team, operands, team.costs().batchPeers());
  }

  private static void exchange(Team team, Operands operands, int batch) {
    operands.copyOwnBlock(team);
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
