package org.fujizuka.mpi.internal.collective.reduction;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Fold;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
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

  public static void allreduce(Team team, Operands operands) {
    Buffer data = operands.data();
    Rabenseifner run = new Rabenseifner(team, data);
    if (!run.scatter()) {
      team.recv(data, team.rank() + 1);
      return;
    }
    for (int bit = run.fold.core() / 2; bit > 0; bit /= 2) {
      int partner = run.fold.member(run.own ^ bit);
      team.exchange(run.held(run.own, bit), partner, run.held(run.own ^ bit, bit), partner);
    }
    if (run.fold.standsIn(team.rank())) {
      team.send(data, team.rank() - 1);
    }
  }

  public static void reduce(Team team, Operands operands) {
    Buffer data = operands.data();
    int root = operands.root();
    Rabenseifner run = new Rabenseifner(team, data);
    int top = run.fold.inCore(root);
    boolean holds = run.scatter();
    for (int bit = run.fold.core() / 2; bit > 0 && holds; bit /= 2) {
      holds = ((run.own ^ top) & bit) == 0;
      if (holds) {
        team.recv(run.held(run.own ^ bit, bit), run.fold.member(run.own ^ bit));
      } else {
        team.send(run.held(run.own, bit), run.fold.member(run.own ^ bit));
      }
    }
    team.pass(data, run.fold.member(top), root);
  }

  /** Halves with the nearest partner first. Returns false on a rank that the fold leaves out. */
  private boolean scatter() {
    if (fold.sitsOut(team.rank())) {
      team.send(blocks.whole(), team.rank() + 1);
      return false;
    } else if (fold.standsIn(team.rank())) {
      Buffer inbox = team.scratch(blocks.whole().bytes());
      team.recv(inbox, team.rank() - 1);
      team.combine(inbox, blocks.whole());
      team.release(inbox);
    }
    for (int bit = 1; bit < fold.core(); bit *= 2) {
      Buffer inbox = team.scratch(held(own, bit).bytes());
      team.exchange(held(own ^ bit, bit), fold.member(own ^ bit), inbox, fold.member(own ^ bit));
      team.combine(inbox, held(own, bit));
      team.release(inbox);
    }
    return true;
  }

  /** What a member of the core keeps in the step with this bit. */
  private Buffer held(int member, int bit) {
    int width = fold.core() / bit / 2;
    int first =
        Integer.reverse(member) >>> (Integer.numberOfLeadingZeros(fold.core()) + 1) & -width;
    return blocks.range(first, first + width);
  }
}
