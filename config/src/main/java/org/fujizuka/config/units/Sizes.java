package org.fujizuka.config.units;

import java.util.List;
import java.util.Locale;

/** Formats byte counts for messages to the user. */
public final class Sizes {
  private static final List<String> UNITS = List.of("bytes", "KiB", "MiB", "GiB", "TiB", "PiB");

  private Sizes() {}

  /** Returns a text such as {@code 1.5 GiB}. */
  public static String text(long bytes) {
    int unit =
        Math.min(UNITS.size() - 1, (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
    return unit == 0
        ? bytes + " bytes"
        : String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1024, unit), UNITS.get(unit));
  }
}
