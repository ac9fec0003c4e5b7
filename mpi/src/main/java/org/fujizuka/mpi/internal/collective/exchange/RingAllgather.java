package org.fujizuka.mpi.internal.collective.exchange;

import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Team;

/** Each rank passes a block to the next in each step, until all blocks have been round the ring. */
public final class RingAllgather {
  private RingAllgather() {}

  public static void run(Team team, Operands operands) {
    circulate(team, operands.parts(), 0);
  }

  /** Each rank starts with the block that is {@code ahead} places after its own. */
  public static void circulate(Team team, Parts blocks, int ahead) {
    for (int step = 0; step < team.size() - 1; step++) {
      team.exchange(
          blocks.get(team.after(ahead - step)),
          team.after(1),
          blocks.get(team.after(ahead - step - 1)),
          team.after(-1));
    }
  }
}
