package org.fujizuka.mpi.internal.collective;

/**
 * Brings a number of members down to a power of two, the {@code core}: each of the first {@code
 * extra} even members hands its part to the next odd one, and sits out.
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

  /** A member's number in the core. */
  public int inCore(int member) {
    return member < 2 * extra ? member / 2 : member - extra;
  }

  public int member(int inCore) {
    return inCore < extra ? 2 * inCore + 1 : inCore + extra;
  }

  /** The first member that one of the core, or its end, stands for. */
  public int firstOf(int inCore) {
    return inCore + Math.min(inCore, extra);
  }
}
