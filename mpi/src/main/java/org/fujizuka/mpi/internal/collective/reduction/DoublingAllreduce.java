package org.fujizuka.mpi.internal.collective.reduction;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Exchanges;
import org.fujizuka.mpi.internal.collective.Fold;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.data.Packing;
import org.jspecify.annotations.Nullable;

/** After a {@link Fold}, each rank exchanges the whole vector with rank XOR 1, 2, 4, and so on. */
public final class DoublingAllreduce extends Exchanges {
  private static final int DONE = Integer.MAX_VALUE;
  private static final int NO_ONE = -1;

  private final Buffer data;
  private final Buffer inbox;

  /** The bit of the next exchange, or 0 at the start. */
  private int bit;

  /** The rank whose vector is coming into the inbox. */
  private int partner = NO_ONE;

  public DoublingAllreduce(Team team, Operands operands) {
    super(team);
    data = operands.data();
    team.copyFromSendBuffer(data);
    inbox = Fold.of(team.size()).sitsOut(team.rank()) ? data : team.scratch(data.bytes());
  }

  @Override
  protected Team.@Nullable Transfer step() {
    int rank = team.rank();
    Fold fold = Fold.of(team.size());
    if (bit == DONE) {
      return null;
    } else if (fold.sitsOut(rank)) {
      bit = bit == 0 ? 1 : DONE;
      return bit == 1 ? team.isend(data, rank + 1) : team.irecv(data, rank + 1);
    } else if (bit == 0) {
      bit = 1;
      if (fold.standsIn(rank)) {
        partner = rank - 1;
        return team.irecv(inbox, partner);
      }
    }
    combineInbox();
    if (bit < fold.core()) {
      partner = fold.member(fold.inCore(rank) ^ bit);
      bit *= 2;
      return exchange(data, partner, inbox, partner);
    }
    bit = DONE;
    return fold.standsIn(rank) ? team.isend(data, rank - 1) : null;
  }

  private void combineInbox() {
    if (partner > team.rank()) {
      team.combine(data, inbox);
      // The library only swaps its two pointers here.
      Packing.copy(inbox, data);
    } else if (partner != NO_ONE) {
      team.combine(inbox, data);
    }
  }
}
