package org.fujizuka.actors.statistics;

import java.math.BigInteger;

/** A sum of 128 bits, since the picoseconds or the operations of many ranks overflow a long. */
final class WideSum {
  private long high;
  private long low;

  void add(long term) {
    long sum = low + term;
    high += (term < 0 ? -1 : 0) + (Long.compareUnsigned(sum, low) < 0 ? 1 : 0);
    low = sum;
  }

  BigInteger value() {
    return BigInteger.valueOf(high + (low < 0 ? 1 : 0))
        .shiftLeft(Long.SIZE)
        .add(BigInteger.valueOf(low));
  }
}
