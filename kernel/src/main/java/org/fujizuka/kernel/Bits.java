package org.fujizuka.kernel;

/** A set of small integers whose next member is found quickly even when it is large and sparse. */
final class Bits {
  private final long[] words;

  /** One bit for each word that is not zero. */
  private final long[] summary;

  Bits(int size) {
    words = new long[(size >>> 6) + 1];
    summary = new long[(words.length >>> 6) + 1];
  }

  void set(int bit) {
    words[bit >>> 6] |= 1L << bit;
    summary[bit >>> 12] |= 1L << (bit >>> 6);
  }

  boolean has(int bit) {
    return (words[bit >>> 6] & 1L << bit) != 0;
  }

  void clear(int bit) {
    if ((words[bit >>> 6] &= ~(1L << bit)) == 0) {
      summary[bit >>> 12] &= ~(1L << (bit >>> 6));
    }
  }

  /** The least member at or after {@code from}, or -1. */
  int next(int from) {
    int word = from >>> 6;
    long rest = words[word] & (-1L << from);
    if (rest != 0) {
      return (word << 6) + Long.numberOfTrailingZeros(rest);
    }
    word++;
    long mask = -1L << word;
    for (int group = word >>> 6; group < summary.length; group++, mask = -1L) {
      long filled = summary[group] & mask;
      if (filled != 0) {
        int found = (group << 6) + Long.numberOfTrailingZeros(filled);
        return (found << 6) + Long.numberOfTrailingZeros(words[found]);
      }
    }
    return -1;
  }
}
