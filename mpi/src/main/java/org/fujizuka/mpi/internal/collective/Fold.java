package org.fujizuka.mpi.internal.collective;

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
