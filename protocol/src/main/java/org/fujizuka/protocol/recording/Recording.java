package org.fujizuka.protocol.recording;

import java.util.stream.IntStream;

/**
 * What a launch records beyond its counts. It never changes a result.
 *
 * @param tracedRanks the ranks whose calls are kept, in rising order; if empty, they are spread
 *     evenly
 */
public record Recording(Depth depth, int[] tracedRanks) {
  public static final Recording OFF = new Recording(Depth.NONE, new int[0]);
  public static final int MOST_TRACED = 256;

  // The limits for all of a launch's traced ranks together.
  public static final int MOST_SPANS = 400_000;
  public static final int MOST_EVENTS = 1_000_000;

  private static final int USUALLY_TRACED = 16;
  private static final int MOST_GROUPS = 128;

  /** Each depth records all that the one before it does. */
  public enum Depth {
    NONE,
    /** Times, links and SIOs, and the traffic between groups of ranks. */
    GROUPS,
    /** The traffic between single ranks. */
    PAIRS
  }

  /** How many consecutive ranks share a row of the traffic. */
  public int groupOf(int ranks) {
    return depth == Depth.PAIRS ? 1 : Math.ceilDiv(ranks, MOST_GROUPS);
  }

  public int[] tracedOf(int ranks) {
    int count = Math.min(ranks, USUALLY_TRACED);
    return tracedRanks.length > 0
        ? tracedRanks
        : IntStream.range(0, count)
            .map(i -> (int) ((ranks - 1L) * i / Math.max(1, count - 1)))
            .toArray();
  }
}
