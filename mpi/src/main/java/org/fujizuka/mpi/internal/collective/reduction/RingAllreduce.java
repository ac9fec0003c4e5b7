package org.fujizuka.mpi.internal.collective.reduction;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Segments;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.exchange.RingAllgather;

/**
 * Cuts the vector into a block for each rank. One lap of a ring reduces them, and one gathers them.
 */
public final class RingAllreduce {
  private RingAllreduce() {}

  public static Pipeline start(Team team, Operands operands) {
    return start(team, operands.data(), 1);
  }

  /** The first lap is made once for each segment of the blocks. */
  public static Pipeline inSegments(Team team, Operands operands) {
    long wanted =
        operands.segmentBytes() > 0 ? operands.segmentBytes() : team.costs().ringSegmentBytes();
    double slices =
        (double) operands.data().bytes() / team.size() / Math.max(wanted, team.elementBytes());
    return start(team, operands.data(), Math.clamp(Math.round(slices), 1, Segments.MOST));
  }

  private static Pipeline start(Team team, Buffer vector, int slices) {
    team.copyFromSendBuffer(vector);
    Parts blocks = Parts.even(vector, team.size(), team.elementBytes());
    return Pipeline.repeat(
            0,
            slices,
            slice ->
                RingReduceScatter.circulate(
                    team,
                    rank -> Parts.even(blocks.get(rank), slices, team.elementBytes()).get(slice),
                    1))
        .followedBy(() -> RingAllgather.circulate(team, blocks, 1));
  }
}
