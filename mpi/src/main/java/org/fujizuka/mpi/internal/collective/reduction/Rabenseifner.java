package org.fujizuka.mpi.internal.collective.reduction;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Fold;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;

/**
 * Rabenseifner's reduction of a long vector: it folds the ranks to a power of two, reduces and
 * scatters by recursive halving, and gathers again by doubling, on all ranks or on the root.
 */
public final class Rabenseifner {
  private final Team team;
  private final Fold fold;
  private final Parts blocks;
  private final int own;

  private Rabenseifner(Team team, Buffer data) {
    this.team = team;
    fold = Fold.of(team.size());
    blocks = Parts.even(data, fold.core(), team.elementBytes());
    own = fold.inCore(team.rank());
  }

  public static Pipeline allreduce(Team team, Operands operands) {
    Rabenseifner run = new Rabenseifner(team, operands.data());
    return run.scatter().followedBy(run::gatherOnAll);
  }

  public static Pipeline reduce(Team team, Operands operands) {
    Rabenseifner run = new Rabenseifner(team, operands.data());
    int top = run.fold.inCore(operands.root());
    return run.scatter()
        .followedBy(() -> run.gatherOn(top))
        .followedBy(() -> team.passing(operands.data(), run.fold.member(top), operands.root()));
  }

  /** Halves with the nearest partner first. */
  private Pipeline scatter() {
    Pipeline folding = fold.handOver(team, blocks.whole());
    return fold.sitsOut(team.rank())
        ? folding
        : folding.followedBy(() -> Pipeline.doubling(fold.core(), this::halve));
  }

  private Pipeline halve(int bit) {
    Buffer inbox = team.scratch(held(own, bit).bytes());
    return team.exchanging(held(own ^ bit, bit), partner(bit), inbox, partner(bit))
        .then(
            () -> {
              team.combine(inbox, held(own, bit));
              team.release(inbox);
            });
  }

  private Pipeline gatherOnAll() {
    if (fold.sitsOut(team.rank())) {
      return team.receiving(blocks.whole(), team.rank() + 1);
    }
    Pipeline gathering =
        Pipeline.halving(
            fold.core(),
            bit ->
                team.exchanging(held(own, bit), partner(bit), held(own ^ bit, bit), partner(bit)));
    return fold.standsIn(team.rank())
        ? gathering.followedBy(() -> team.sending(blocks.whole(), team.rank() - 1))
        : gathering;
  }

  /** A member receives until the first bit in which it differs from the top, and then sends. */
  private Pipeline gatherOn(int top) {
    int sendsAt = Integer.highestOneBit(own ^ top);
    return Pipeline.halving(
        fold.core(),
        bit -> {
          if (fold.sitsOut(team.rank()) || bit < sendsAt) {
            return Pipeline.ended();
          }
          return bit == sendsAt
              ? team.sending(held(own, bit), partner(bit))
              : team.receiving(held(own ^ bit, bit), partner(bit));
        });
  }

  private int partner(int bit) {
    return fold.member(own ^ bit);
  }

  /** What a member of the core keeps in the step with this bit. */
  private Buffer held(int member, int bit) {
    int width = fold.core() / bit / 2;
    int first =
        Integer.reverse(member) >>> (Integer.numberOfLeadingZeros(fold.core()) + 1) & -width;
    return blocks.range(first, first + width);
  }
}
