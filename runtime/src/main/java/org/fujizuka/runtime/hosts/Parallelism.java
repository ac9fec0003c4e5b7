package org.fujizuka.runtime.hosts;

/**
 * How many threads and partitions to use; 0 leaves the choice to the emulator. Neither affects a
 * result.
 */
public record Parallelism(int threads, int partitions) {
  private static final int MAX_THREADS = 256;
  private static final int MAX_PARTITIONS = 4096;

  /** With fewer ranks than this, a share of a window is less work than handing it over. */
  public static final int LEAST_BUSY_RANKS = 768;

  public static int checkThreads(int threads) {
    return check("threads", threads, MAX_THREADS);
  }

  public static int checkPartitions(int partitions) {
    return check("partitions", partitions, MAX_PARTITIONS);
  }

  private static int check(String name, int count, int most) {
    if (count < 1 || count > most) {
      throw new IllegalArgumentException(
          "the number of " + name + " must be from 1 to " + most + ", not " + count);
    }
    return count;
  }

  /** The threads of a JVM that has so many busy ranks and cores. */
  public int threadsFor(int ranks, int cores) {
    return threads > 0 ? threads : Math.clamp(ranks / LEAST_BUSY_RANKS, 1, cores);
  }
}
