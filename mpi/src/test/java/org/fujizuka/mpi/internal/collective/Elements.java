package org.fujizuka.mpi.internal.collective;

/** What a call's data is made of, and how a reduction combines two {@code long}s of it. */
enum Elements {
  /** The data of a call that reduces nothing. */
  BYTES,
  SUMS,
  /** Each is a map x to ax + b, and two combine by composition, for which their order matters. */
  ORDERED;

  long combine(long left, long right) {
    if (this != ORDERED) {
      return left + right;
    }
    int factor = (int) (right >> Integer.SIZE);
    int a = (int) (left >> Integer.SIZE) * factor;
    int b = (int) left * factor + (int) right;
    return (long) a << Integer.SIZE | Integer.toUnsignedLong(b);
  }
}
