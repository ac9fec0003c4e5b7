package org.fujizuka.config.units;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The unit that a key ends in, and the others in which a machine file may give its value. */
public enum Units {
  RATE(
      "bytes-per-second",
      Map.of(
          "B/s", 1.0, "MB/s", 1e6, "GB/s", 1e9, "TB/s", 1e12, "GiB/s", 0x1p30, "Gbit/s", 1.25e8)),
  SIZE(
      "bytes",
      Map.of(
          "B", 1.0, "kB", 1e3, "MB", 1e6, "GB", 1e9, "KiB", 0x1p10, "MiB", 0x1p20, "GiB", 0x1p30)),
  NANOSECONDS("ns", Map.of("ns", 1.0, "us", 1e3, "ms", 1e6, "s", 1e9)),
  MICROSECONDS("us", Map.of("ns", 1e-3, "us", 1.0, "ms", 1e3, "s", 1e6)),
  SECONDS("seconds", Map.of("ns", 1e-9, "us", 1e-6, "ms", 1e-3, "s", 1.0)),
  NONE("", Map.of());

  private static final Pattern QUANTITY =
      Pattern.compile("(-?\\d+(?:\\.\\d+)?(?:[eE][+-]?\\d{1,3})?)\\s*(\\S*)");

  private final String suffix;

  @SuppressWarnings("ImmutableEnumChecker") // The map cannot be changed.
  private final Map<String, Double> factors;

  Units(String suffix, Map<String, Double> factors) {
    this.suffix = suffix;
    this.factors = factors;
  }

  public static Units of(String key) {
    return Arrays.stream(values())
        .filter(each -> key.matches(".*[-.]" + each.suffix))
        .findFirst()
        .orElse(NONE);
  }

  /** Returns the quantity in the key's unit, or NaN if it cannot be read. */
  public double parse(String text) {
    Matcher parts = QUANTITY.matcher(text.strip());
    return parts.matches()
        ? Double.parseDouble(parts.group(1))
            * (parts.group(2).isEmpty() ? 1 : factors.getOrDefault(parts.group(2), Double.NaN))
        : Double.NaN;
  }

  /** The text that follows "a number from A to B" in an error message. */
  public String advice() {
    return this == NONE
        ? ", with no unit"
        : " "
            + suffix.replace('-', ' ')
            + ". A unit after it is one of "
            + factors.keySet().stream()
                .sorted(Comparator.comparing(factors::get))
                .collect(Collectors.joining(", "));
  }

  public static String plain(double number) {
    return java.math.BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }
}
