package org.fujizuka.config.preset;

import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigUtil;
import com.typesafe.config.ConfigValue;
import java.util.Locale;
import org.fujizuka.config.units.Units;

/**
 * One value of a machine, and how far it can be trusted.
 *
 * @param reason the source, the data that it was fitted to, or why it is assumed
 */
public record Constant(String key, ConfigValue value, Mark mark, String reason) {
  private static final String SET_IN = "set in ";

  /** Where a value comes from. */
  public enum Mark {
    PUBLISHED,
    FITTED,
    ASSUMED;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The value as it is written in a machine file. */
  public String text() {
    return value.unwrapped() instanceof Double number
        ? Units.plain(number)
        : value.render(ConfigRenderOptions.concise());
  }

  /** The key, the value and the mark, as a line of a machine file. */
  public String line() {
    return key
        + " { value = "
        + text()
        + ", "
        + mark.word()
        + " = "
        + ConfigUtil.quoteString(reason)
        + " }";
  }

  /** A value that a user's file gives with no mark. */
  static Constant setIn(String place, String key, ConfigValue value) {
    return new Constant(key, value, Mark.ASSUMED, SET_IN + place);
  }

  boolean isSetByUser() {
    return reason.startsWith(SET_IN);
  }

  Constant assumed(String why) {
    return new Constant(key, value, Mark.ASSUMED, why);
  }
}
