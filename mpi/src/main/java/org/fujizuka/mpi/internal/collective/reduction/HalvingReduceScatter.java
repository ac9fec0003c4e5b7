package org.fujizuka.mpi.internal.collective.reduction;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Fold;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Team;

/** After a {@link Fold}, each step hands half of the blocks to a partner, the farthest first. */
public final class HalvingReduceScatter {
  private HalvingReduceScatter() {}

  public static void run(Team team, Operands operands) {
    // The receive buffer has room for one block only, so the sums need another.
    team.hold(operands.parts().whole().bytes());
    Parts blocks = operands.parts();
    int rank = team.rank();
    Fold fold = Fold.of(team.size());
    if (fold.sitsOut(rank)) {
      team.send(blocks.whole(), rank + 1);
      team.recv(blocks.get(rank), rank + 1);
      return;
    }
    if (fold.standsIn(rank)) {
      Buffer inbox = team.scratch(blocks.whole().bytes());
      team.recv(inbox, rank - 1);
      team.combine(inbox, blocks.whole());
      team.release(inbox);
    }
    int own = fold.inCore(rank);
    for (int bit = fold.core() / 2; bit > 0; bit /= 2) {
      Buffer kept = side(blocks, fold, own, bit);
      Buffer given = side(blocks, fold, own ^ bit, bit);
      int partner = fold.member(own ^ bit);
      Buffer inbox = team.scratch(kept.bytes());
      Team.Transfer receive = kept.bytes() == 0 ? null : team.irecv(inbox, partner);
      if (given.bytes() > 0) {
        team.send(given, partner);
      }
      if (receive != null) {
        team.await(receive);
        team.combine(inbox, kept);
      }
      team.release(inbox);
    }
    if (fold.standsIn(rank)) {
      team.send(blocks.get(rank - 1), rank - 1);
    }
  }

  private static Buffer side(Parts blocks, Fold fold, int inCore, int width) {
    int first = inCore & -width;
    return blocks.range(fold.firstOf(first), fold.firstOf(first + width));
  }
}
