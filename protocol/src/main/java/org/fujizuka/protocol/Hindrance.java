package org.fujizuka.protocol;

/** How often storage traffic held up a rank's message on a link or a TNI, and for how long. */
public record Hindrance(long times, long totalNanos, long longestPs) {
  public static final Hindrance NONE = new Hindrance(0, 0, 0);

  public static Hindrance of(long picos) {
    return new Hindrance(1, Math.ceilDiv(picos, 1000), picos);
  }

  public Hindrance and(Hindrance other) {
    return new Hindrance(
        times + other.times, totalNanos + other.totalNanos, Math.max(longestPs, other.longestPs));
  }
}
