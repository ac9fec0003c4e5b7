package org.fujizuka.mpi.internal.collective;

import org.fujizuka.mpi.Buffer;

/** Blocks pass from each rank to the next: one lap combines them, and one lap gathers them. */
final class Ring {
  private Ring() {}

  static void allreduce(Team team, Operands operands) {
    Parts blocks = Parts.even(operands.data(), team.size(), team.elementBytes());
    combine(team, blocks, 1);
    gather(team, blocks, 1);
  }

  /** Leaves each rank with the finished block so many after its own. */
  static void combine(Team team, Parts blocks, int ahead) {
    for (int step = 1; step < team.size(); step++) {
      Buffer block = blocks.get(team.after(ahead - step - 1));
      Buffer inbox = team.scratch(block.bytes());
      team.exchange(blocks.get(team.after(ahead - step)), team.after(1), inbox, team.after(-1));
      team.combine(inbox, block);
      team.release(inbox);
    }
  }

  /** Each rank starts with the block so many after its own. */
  static void gather(Team team, Parts blocks, int ahead) {
    for (int step = 0; step < team.size() - 1; step++) {
      team.exchange(
          blocks.get(team.after(ahead - step)),
          team.after(1),
          blocks.get(team.after(ahead - step - 1)),
          team.after(-1));
    }
  }
}
