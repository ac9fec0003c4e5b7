package org.fujizuka.mpi.internal.statistics;

import java.util.Comparator;
import org.fujizuka.config.mpi.Collective;

/**
 * The key of one line of the collectives' information.
 *
 * @param bin of message sizes: 0 is below 4096 bytes, and each next one four times as wide
 * @param nodes the communicator's nodes, as printed
 */
record CallKind(Collective collective, int algorithm, int bin, String nodes, int ranks) {
  static final Comparator<CallKind> ORDER =
      Comparator.comparing(CallKind::collective)
          .thenComparingInt(CallKind::algorithm)
          .thenComparingInt(CallKind::bin)
          .thenComparing(CallKind::nodes)
          .thenComparingInt(CallKind::ranks);

  private static final long FIRST_BIN_BYTES = 4096;

  /** The most calls of one rank, and the calls and the time of all. */
  record Times(long most, long calls, double seconds) {
    Times and(Times other) {
      return new Times(Math.max(most, other.most), calls + other.calls, seconds + other.seconds);
    }
  }

  static int binOf(long bytes) {
    return (Long.SIZE + 1 - Long.numberOfLeadingZeros(bytes / FIRST_BIN_BYTES)) / 2;
  }

  /** The least size of a bin. */
  static long start(int bin) {
    return bin == 0 ? 0 : FIRST_BIN_BYTES << (2 * (bin - 1));
  }
}
