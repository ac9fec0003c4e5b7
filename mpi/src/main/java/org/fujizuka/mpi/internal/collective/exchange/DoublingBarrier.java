package org.fujizuka.mpi.internal.collective.exchange;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Exchanges;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Team;
import org.jspecify.annotations.Nullable;

/** Exchanges with rank XOR 1, 2, 4, and so on. Ranks above a power of two signal a lower one. */
public final class DoublingBarrier extends Exchanges {
  private static final int DONE = Integer.MAX_VALUE;

  private final Buffer nothing;

  /** The bit of the next exchange, or 0 at the start. */
  private int bit;

  public DoublingBarrier(Team team, Operands operands) {
    super(team);
    nothing = operands.data();
  }

  @Override
  protected Team.@Nullable Transfer step() {
    int rank = team.rank();
    int core = Integer.highestOneBit(team.size());
    boolean folded = rank + core < team.size();
    if (bit == 0) {
      bit = rank >= core ? DONE : 1;
      if (rank >= core) {
        return exchange(nothing, rank - core, nothing, rank - core);
      } else if (folded) {
        return team.irecv(nothing, rank + core);
      }
    }
    if (bit < core) {
      int peer = rank ^ bit;
      bit *= 2;
      return exchange(nothing, peer, nothing, peer);
    } else if (bit == core && folded) {
      bit = DONE;
      return team.isend(nothing, rank + core);
    }
    return null;
  }
}
