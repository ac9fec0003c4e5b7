package org.fujizuka.mpi.internal.collective;

import org.fujizuka.mpi.Buffer;

/**
 * Reduces a number of members to a power of two, the {@code core}, for an algorithm that needs one.
 * Each of the first {@code extra} even members hands its data to the next odd one and sits out, and
 * that one stands in for it.
 */
public record Fold(int core, int extra) {
  public static Fold of(int members) {
    return new Fold(Integer.highestOneBit(members), members - Integer.highestOneBit(members));
  }

  public boolean sitsOut(int member) {
    return member < 2 * extra && member % 2 == 0;
  }

  public boolean standsIn(int member) {
    return member < 2 * extra && member % 2 == 1;
  }

  /** A rank that sits out sends its vector, and the one that stands in combines it with its own. */
  public Pipeline handOver(Team team, Buffer vector) {
    if (sitsOut(team.rank())) {
      return team.sending(vector, team.rank() + 1);
    } else if (!standsIn(team.rank())) {
      return Pipeline.ended();
    }
    Buffer inbox = team.scratch(vector.bytes());
    return team.receiving(inbox, team.rank() - 1)
        .then(
            () -> {
              team.combine(inbox, vector);
              team.release(inbox);
            });
  }

  /** A member's number in the core. */
  public int inCore(int member) {
    return member < 2 * extra ? member / 2 : member - extra;
  }

  public int member(int inCore) {
    return inCore < extra ? 2 * inCore + 1 : inCore + extra;
  }

  /** The first of the members that a core member represents. For {@code core} it is their count. */
  public int firstOf(int inCore) {
    return inCore + Math.min(inCore, extra);
  }
}
