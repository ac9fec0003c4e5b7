package org.fujizuka.mpi.internal.collective.exchange;

import java.util.ArrayList;
import java.util.List;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;

/** Posts the receives and the sends for all peers, or for a batch at a time, and waits for them. */
public final class LinearAlltoall {
  private LinearAlltoall() {}

  public static Pipeline start(Team team, Operands operands) {
    operands.copyOwnBlock(team);
    return exchange(team, operands, 1, team.size());
  }

  public static Pipeline inBatches(Team team, Operands operands) {
    operands.copyOwnBlock(team);
    int peers = team.costs().batchPeers();
    return Pipeline.repeat(
        0,
        Math.ceilDiv(team.size() - 1, peers),
        batch ->
            exchange(
                team, operands, 1 + batch * peers, Math.min(team.size(), 1 + (batch + 1) * peers)));
  }

  private static Pipeline exchange(Team team, Operands operands, int first, int end) {
    List<Team.Transfer> transfers = new ArrayList<>();
    for (int step = first; step < end; step++) {
      transfers.add(team.irecv(operands.received().get(team.after(step)), team.after(step)));
    }
    for (int step = first; step < end; step++) {
      transfers.add(team.isend(operands.parts().get(team.after(-step)), team.after(-step)));
    }
    return Pipeline.of(transfers);
  }
}
