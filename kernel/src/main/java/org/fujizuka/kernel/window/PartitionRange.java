package org.fujizuka.kernel.window;

/**
 * One JVM's partitions, from {@code first} to before {@code end}, and how many threads run them.
 */
public record PartitionRange(int first, int end, int threads) {
  /** The range of one of several JVMs, which share the partitions evenly. */
  public static PartitionRange of(int partitions, int jvm, int jvms, int mostThreads) {
    int first = Math.ceilDiv(jvm * partitions, jvms);
    int end = Math.ceilDiv((jvm + 1) * partitions, jvms);
    return new PartitionRange(first, end, Math.min(mostThreads, end - first));
  }

  /** The JVM whose range holds a partition. */
  public static int jvmOf(int partition, int partitions, int jvms) {
    return partition * jvms / partitions;
  }

  boolean holds(int partition) {
    return partition >= first && partition < end;
  }
}
