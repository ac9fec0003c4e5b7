package org.fujizuka.mpi.internal.collective.reduction;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Fold;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;

/** After a {@link Fold}, each step hands half of the blocks to a partner, the farthest first. */
public final class HalvingReduceScatter {
  private HalvingReduceScatter() {}

  public static Pipeline start(Team team, Operands operands) {
    // The receive buffer has room for one block only, so the sums need another.
    team.hold(operands.parts().whole().bytes());
    Parts blocks = operands.parts();
    int rank = team.rank();
    Fold fold = Fold.of(team.size());
    Pipeline folding = fold.handOver(team, blocks.whole());
    if (fold.sitsOut(rank)) {
      return folding.followedBy(() -> team.receiving(blocks.get(rank), rank + 1));
    }
    return folding
        .followedBy(() -> Pipeline.halving(fold.core(), bit -> halve(team, blocks, fold, bit)))
        .followedBy(
            () ->
                fold.standsIn(rank)
                    ? team.sending(blocks.get(rank - 1), rank - 1)
                    : Pipeline.ended());
  }

  private static Pipeline halve(Team team, Parts blocks, Fold fold, int bit) {
    int own = fold.inCore(team.rank());
    Buffer kept = side(blocks, fold, own, bit);
    Buffer given = side(blocks, fold, own ^ bit, bit);
    int partner = fold.member(own ^ bit);
    Buffer inbox = team.scratch(kept.bytes());
    Pipeline receiving =
        Pipeline.onlyIf(
            kept.bytes() > 0,
            () -> team.receiving(inbox, partner).then(() -> team.combine(inbox, kept)));
    return Pipeline.onlyIf(given.bytes() > 0, () -> team.sending(given, partner))
        .followedBy(() -> receiving)
        .then(() -> team.release(inbox));
  }

  private static Buffer side(Parts blocks, Fold fold, int inCore, int width) {
    int first = inCore & -width;
    return blocks.range(fold.firstOf(first), fold.firstOf(first + width));
  }
}
