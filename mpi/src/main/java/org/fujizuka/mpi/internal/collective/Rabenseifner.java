package org.fujizuka.mpi.internal.collective;

import org.fujizuka.mpi.Buffer;

/** A long vector's reduction: folds, scatters it by halving, and collects it again by doubling. */
final class Rabenseifner {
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

  static void allreduce(Team team, Buffer data) {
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

  static void reduce(Team team, Buffer data, int root) {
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
    TwoLevel.pass(team, data, run.fold.member(top), root);
  }

  /** Returns whether this rank has a block. The nearest partner gets the most. */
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
