package org.fujizuka.config.units;

/** Virtual time, which is whole picoseconds in a {@code long}. */
public final class Picos {
  public static final long PER_SECOND = 1_000_000_000_000L;

  /** Later than any elapse limit, and small enough that adding a duration cannot overflow. */
  public static final long NEVER = 4_000_000 * PER_SECOND;

  private Picos() {}

  public static long ofSeconds(double seconds) {
    return Math.min(NEVER, Math.round(seconds * PER_SECOND));
  }

  public static double toSeconds(long picos) {
    return picos / (double) PER_SECOND;
  }
}
