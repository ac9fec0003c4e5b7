package org.fujizuka.workloads;

import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The arguments of a benchmark. A mistake throws {@link IllegalArgumentException}. */
final class Flags {
  private static final Pattern SIZE = Pattern.compile("(\\d{1,18})(?:([kmgt])i?b?)?");

  private final Map<String, String> values = new HashMap<>();

  /** {@code switches} and {@code options} list the names without and with a value. */
  Flags(List<String> arguments, List<String> switches, List<String> options) {
    for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
      String word = words.next();
      String name =
          word.startsWith("--")
              ? word.split("=", 2)[0]
              : word.length() > 2 ? word.substring(0, 2) : word;
      if (switches.contains(word)) {
        values.put(word, "");
      } else if (!options.contains(name)) {
        throw new IllegalArgumentException("'" + word + "' is not modelled");
      } else if (word.equals(name) && !words.hasNext()) {
        throw new IllegalArgumentException(word + " needs a value");
      } else {
        values.put(
            name,
            word.equals(name)
                ? words.next()
                : word.substring(name.length()).replaceFirst("^=", ""));
      }
    }
  }

  boolean has(String name) {
    return values.containsKey(name);
  }

  String text(String name, String defaultValue) {
    return values.getOrDefault(name, defaultValue);
  }

  /**
   * Returns an option's number, which is 1 or more and may end in k, m, g or t for a power of
   * 1,024.
   */
  long number(String name, long defaultValue, long most) {
    return number(name, text(name, Long.toString(defaultValue)), most);
  }

  static long number(String name, String text, long most) {
    Matcher parts = SIZE.matcher(text.toLowerCase(Locale.ROOT));
    double value =
        !parts.matches()
            ? 0
            : Math.scalb(
                Double.parseDouble(parts.group(1)),
                parts.group(2) == null ? 0 : 10 + 10 * "kmgt".indexOf(parts.group(2)));
    if (value < 1 || value > most) {
      throw new IllegalArgumentException(
          name + " is a number from 1 to " + most + ", such as 25 or 16m, not '" + text + "'");
    }
    return (long) value;
  }
}
