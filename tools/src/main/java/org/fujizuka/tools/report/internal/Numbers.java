package org.fujizuka.tools.report.internal;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.fujizuka.runtime.result.LaunchProfile;

/** Rounds and formats numbers for the page. */
final class Numbers {
  private static final MathContext DIGITS = new MathContext(4);

  private Numbers() {}

  /** Rounds to four digits, since more would only make the page larger. */
  static double rounded(double value) {
    return value == 0 ? 0 : BigDecimal.valueOf(value).round(DIGITS).doubleValue();
  }

  /** The seconds of computation, waiting, I/O, the library and idleness, in that order. */
  static double[] of(LaunchProfile.Times times) {
    return DoubleStream.of(
            times.computation(), times.waiting(), times.io(), times.library(), times.idle())
        .map(Numbers::rounded)
        .toArray();
  }

  static String seconds(double value) {
    return value >= 1
        ? String.format(Locale.ROOT, "%.2f s", value)
        : value >= 1e-3
            ? String.format(Locale.ROOT, "%.2f ms", value * 1e3)
            : String.format(Locale.ROOT, "%.1f µs", value * 1e6);
  }

  /** {@code part} is a fraction of 1. */
  static String percent(double part) {
    return String.format(Locale.ROOT, part < 0.1 ? "%.1f %%" : "%.0f %%", 100 * part);
  }

  static String coordinates(int[] values) {
    return Arrays.stream(values)
        .mapToObj(Integer::toString)
        .collect(Collectors.joining(",", "(", ")"));
  }

  /** Such as {@code 1 rank} or {@code 1,024 ranks}. */
  static String count(long value, String noun) {
    return count(value) + " " + noun + (value == 1 ? "" : "s");
  }

  static String count(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  /**
   * Cuts the indexes into groups of {@code group}, and gives the one with the greatest measure in
   * each.
   */
  static IntStream greatest(int size, int group, IntToDoubleFunction measure) {
    return IntStream.range(0, Math.ceilDiv(size, group))
        .map(
            run ->
                IntStream.range(run * group, Math.min(size, (run + 1) * group))
                    .reduce(
                        (one, other) ->
                            measure.applyAsDouble(other) > measure.applyAsDouble(one) ? other : one)
                    .orElseThrow());
  }
}
