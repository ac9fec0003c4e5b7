package org.fujizuka.mpi.internal.collective.exchange;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Team;

/** Exchanges with rank XOR 1, 2, 4, and so on. Ranks above a power of two signal a lower one. */
public final class DoublingBarrier {
  private DoublingBarrier() {}

  public static void run(Team team, Operands operands) {
    Buffer nothing = operands.data();
    int rank = team.rank();
    int core = Integer.highestOneBit(team.size());
    if (rank >= core) {
      team.exchange(nothing, rank - core, nothing, rank - core);
      return;
    }
    boolean folded = rank + core < team.size();
    if (folded) {
      team.recv(nothing, rank + core);
    }
    for (int bit = 1; bit < core; bit *= 2) {
      team.exchange(nothing, rank ^ bit, nothing, rank ^ bit);
    }
    if (folded) {
      team.send(nothing, rank + core);
    }
  }
}
