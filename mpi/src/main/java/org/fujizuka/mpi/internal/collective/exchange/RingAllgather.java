package org.fujizuka.mpi.internal.collective.exchange;

import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;

/** Each rank passes a block to the next in each step, until all blocks have been round the ring. */
public final class RingAllgather {
  private RingAllgather() {}

  public static Pipeline start(Team team, Operands operands) {
    return circulate(team, operands.parts(), 0);
  }

  /** Each rank starts with the block that is {@code ahead} places after its own. */
  public static Pipeline circulate(Team team, Parts blocks, int ahead) {
    return Pipeline.repeat(
        0,
        team.size() - 1,
        step ->
            team.exchanging(
                blocks.get(team.after(ahead - step)),
                team.after(1),
                blocks.get(team.after(ahead - step - 1)),
                team.after(-1)));
  }
}
