package org.fujizuka.runtime.result;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.fujizuka.protocol.recording.TimeBins;

/**
 * How busy each of some rows was in each of a few equal stretches of a launch. A row is a text with
 * a digit in base 36 for each stretch, which counts its twentieths.
 */
public final class Timelines {
  private static final int WHOLE = 20;

  private final long lengthNs;
  private final long widthNs;
  private final int bins;
  private final byte[] digits;

  /** The partitions' bins, whose widths differ, all get the greatest. */
  Timelines(int rows, List<TimeBins.Form> parts, long lengthPs) {
    lengthNs = Math.max(1, lengthPs / 1000);
    TimeBins empty = new TimeBins(parts.getFirst().count());
    empty.widenTo(
        Math.max(
            Math.ceilDiv(lengthNs, empty.count()),
            parts.stream().mapToLong(TimeBins.Form::widthNs).max().orElseThrow()));
    widthNs = empty.widthNs();
    bins = (int) Math.ceilDiv(lengthNs, widthNs);
    digits = new byte[Math.multiplyExact(rows, bins)];
    Arrays.fill(digits, (byte) '0');
  }

  /** A partition's bins at this width. */
  TimeBins widened(TimeBins.Form part) {
    TimeBins wide = new TimeBins(part);
    wide.widenTo(widthNs);
    return wide;
  }

  /** Sets a row from the nanoseconds in each stretch. */
  void set(int row, IntToDoubleFunction nanos) {
    for (int bin = 0; bin < bins; bin++) {
      double share =
          nanos.applyAsDouble(bin) / (double) Math.min(widthNs, lengthNs - bin * widthNs);
      digits[row * bins + bin] =
          (byte)
              Character.forDigit(
                  Math.clamp(Math.round(WHOLE * share), 0, WHOLE), Character.MAX_RADIX);
    }
  }

  public int bins() {
    return bins;
  }

  /** The length of each stretch but the last, which ends with the launch. */
  public double binSeconds() {
    return widthNs / 1e9;
  }

  /** Some rows, one after another. */
  public String text(int firstRow, int rows) {
    return new String(digits, firstRow * bins, rows * bins, StandardCharsets.US_ASCII);
  }
}
