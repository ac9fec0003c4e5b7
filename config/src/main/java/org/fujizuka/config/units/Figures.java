package org.fujizuka.config.units;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** Writes predicted figures with no more digits than they deserve. */
public final class Figures {
  private static final MathContext DIGITS = new MathContext(4);
  private static final List<String> ENERGY_UNITS = List.of("J", "kJ", "MJ", "GJ", "TJ");

  private Figures() {}

  /** Four digits, with no exponent. */
  public static String of(double value) {
    return BigDecimal.valueOf(value).round(DIGITS).stripTrailingZeros().toPlainString();
  }

  public static String joules(double joules) {
    int unit = Math.clamp((long) (Math.log10(joules) / 3), 0, ENERGY_UNITS.size() - 1);
    return of(joules / Math.pow(1e3, unit)) + " " + ENERGY_UNITS.get(unit);
  }
}
