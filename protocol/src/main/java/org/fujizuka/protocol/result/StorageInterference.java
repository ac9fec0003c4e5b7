package org.fujizuka.protocol.result;

/** How often storage traffic held up a rank's message on a link or a TNI, and for how long. */
public record StorageInterference(long times, long totalNanos, long longestPs) {
  public static final StorageInterference NONE = new StorageInterference(0, 0, 0);

  public static StorageInterference of(long picos) {
    return new StorageInterference(1, Math.ceilDiv(picos, 1000), picos);
  }

  public StorageInterference and(StorageInterference other) {
    return new StorageInterference(
        times + other.times, totalNanos + other.totalNanos, Math.max(longestPs, other.longestPs));
  }
}
