package org.fujizuka.protocol.recording;

import java.util.Arrays;

/**
 * For each of some rows, the nanoseconds that it has spent in each of a fixed number of equal
 * stretches of time. The stretches double when a time lies beyond them.
 */
public final class TimeBins {
  private static final int FEWEST = 8;
  private static final int MOST = 64;
  private static final int MOST_VALUES = 1 << 22;

  /** The bins as they travel. {@code nanos} may lack the last rows. */
  public record Form(int count, long widthNs, long[] nanos) {}

  private final int count;
  private long widthNs;
  private long[] nanos;

  public TimeBins(int count) {
    this(new Form(count, 1, new long[0]));
  }

  public TimeBins(Form form) {
    count = form.count();
    widthNs = form.widthNs();
    nanos = form.nanos();
  }

  /** How many bins each of so many rows gets. */
  public static int countFor(long rows) {
    return Math.clamp(Long.highestOneBit(MOST_VALUES / Math.max(1, rows)), FEWEST, MOST);
  }

  /** Adds the time between two instants, which count from the start of the first bin. */
  public void add(int row, long fromPs, long toPs) {
    long toNs = toPs / 1000;
    if (toNs > widthNs * count) {
      widenTo(Math.ceilDiv(toNs, count));
    }
    if (nanos.length < (row + 1) * count) {
      nanos = Arrays.copyOf(nanos, (row + row / 4 + 1) * count);
    }
    for (long atNs = Math.max(0, fromPs / 1000); atNs < toNs; ) {
      int bin = (int) (atNs / widthNs);
      long endNs = Math.min(toNs, (bin + 1) * widthNs);
      nanos[row * count + bin] += endNs - atNs;
      atNs = endNs;
    }
  }

  /** Doubles the width of the bins until it is at least this. */
  public void widenTo(long leastNs) {
    int joined = 1;
    for (; widthNs < leastNs; widthNs *= 2) {
      joined = Math.min(count, 2 * joined);
    }
    for (int at = 0; joined > 1 && at < nanos.length; at++) {
      long value = nanos[at];
      nanos[at] = 0;
      nanos[at - at % count + at % count / joined] += value;
    }
  }

  public long nanos(int row, int bin) {
    return row * count < nanos.length ? nanos[row * count + bin] : 0;
  }

  public long sum(int row) {
    long sum = 0;
    for (int bin = 0; bin < count; bin++) {
      sum += nanos(row, bin);
    }
    return sum;
  }

  public int count() {
    return count;
  }

  public long widthNs() {
    return widthNs;
  }

  public Form form() {
    return new Form(count, widthNs, nanos);
  }
}
