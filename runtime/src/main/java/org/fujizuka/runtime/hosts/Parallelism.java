package org.fujizuka.runtime.hosts;

/**
 * How many threads and partitions to use; 0 leaves the choice to the emulator. Neither affects a
 * result.
 */
public record Parallelism(int threads, int partitions) {
  private static final int MAX_THREADS = 256;
  private static final int MAX_PARTITIONS = 4096;

  /** With fewer ranks than this, a thread's share of a window is less work than the barrier. */
  private static final int RANKS_PER_THREAD = 768;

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

  /** Replaces each 0 by a choice. The threads are those of one JVM, the partitions those of all. */
  public Parallelism resolve(int ranks, int jvms, int cores) {
    int chosen = threads > 0 ? threads : Math.clamp(ranks / jvms / RANKS_PER_THREAD, 1, cores);
    return new Parallelism(
        chosen, partitions > 0 ? partitions : Math.min(MAX_PARTITIONS, jvms * chosen));
  }
}
