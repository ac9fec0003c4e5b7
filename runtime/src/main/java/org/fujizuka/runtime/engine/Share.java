package org.fujizuka.runtime.engine;

/**
 * One JVM's partitions: neighbours, from {@code first} to before {@code end}, and their threads.
 */
public record Share(int first, int end, int threads) {
  public static Share of(int partitions, int worker, int workers, int mostThreads) {
    int first = Math.ceilDiv(worker * partitions, workers);
    int end = Math.ceilDiv((worker + 1) * partitions, workers);
    return new Share(first, end, Math.min(mostThreads, end - first));
  }

  public static int workerOf(int partition, int partitions, int workers) {
    return partition * workers / partitions;
  }

  boolean holds(int partition) {
    return partition >= first && partition < end;
  }
}
