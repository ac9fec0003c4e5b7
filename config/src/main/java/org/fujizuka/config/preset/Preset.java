package org.fujizuka.config.preset;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValue;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.units.Picos;
import org.fujizuka.config.units.Units;

/**
 * Reads a machine's constants, and refuses those that are out of range.
 *
 * @param source the file or the preset that an error message names
 */
public record Preset(String source, SortedMap<String, Constant> constants) {
  private static final String ONLY = "value";

  public static Preset parse(String text) {
    SortedMap<String, Constant> constants = new TreeMap<>();
    Presets.collect("", ConfigFactory.parseString(text).root(), constants);
    return new Preset("the machine", constants);
  }

  public String render() {
    return constants.values().stream().map(Constant::line).collect(Collectors.joining("\n"));
  }

  public boolean has(String key) {
    return constants.containsKey(key);
  }

  /** Whether a user's file has set it, and not only copied a preset's line. */
  public boolean isSetByUser(String key) {
    return requireNonNull(constants.get(key), key).isSetByUser();
  }

  private ConfigValue value(String key) {
    return requireNonNull(constants.get(key), key).value();
  }

  private <T> T read(String key, BiFunction<Config, String, T> getter, String expected) {
    try {
      return getter.apply(value(key).atKey(ONLY), ONLY);
    } catch (ConfigException otherType) {
      throw wrong(key, expected);
    }
  }

  public double number(String key, double least, double most) {
    Object given = value(key).unwrapped();
    double value =
        given instanceof Number number
            ? number.doubleValue()
            : Units.of(key).parse(String.valueOf(given));
    if (!(value >= least && value <= most)) {
      throw wrong(
          key,
          "a number from "
              + Units.plain(least)
              + " to "
              + Units.plain(most)
              + Units.of(key).advice());
    }
    return value;
  }

  public int count(String key, int least, int most) {
    double value = number(key, least, most);
    if (value != Math.rint(value)) {
      throw wrong(key, "a whole number");
    }
    return (int) value;
  }

  public int count(String key, int least) {
    return count(key, least, Integer.MAX_VALUE);
  }

  public long bytes(String key) {
    return (long) number(key, 1, 0x1p50);
  }

  /** A rate in bytes a second, as picoseconds a byte. */
  public double psPerByte(String key) {
    return Picos.PER_SECOND / number(key, 1e6, 1e15);
  }

  /** A time whose key ends in its unit, {@code -ns} or {@code -us}, as picoseconds. */
  public long picos(String key) {
    return Math.round(number(key, 0.001, 1e6) * (key.endsWith("-us") ? 1e6 : 1e3));
  }

  public boolean flag(String key) {
    return read(key, Config::getBoolean, "true or false");
  }

  public String text(String key) {
    return read(key, Config::getString, "a text");
  }

  /** Splits a text, which may be empty, at white space. */
  public List<String> words(String key) {
    return Arrays.stream(text(key).split("\\s", -1)).filter(word -> !word.isEmpty()).toList();
  }

  /** One of an enum's constants, written in lower case with hyphens. */
  public <T extends Enum<T>> T choice(String key, T[] choices) {
    List<String> words =
        Arrays.stream(choices)
            .map(each -> each.name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .toList();
    int chosen = words.indexOf(text(key).toLowerCase(Locale.ROOT));
    if (chosen < 0) {
      throw wrong(key, "one of " + words);
    }
    return choices[chosen];
  }

  public List<String> texts(String key) {
    return filled(key, read(key, Config::getStringList, "a list of texts"));
  }

  public List<Double> numbers(String key) {
    List<Double> numbers = filled(key, read(key, Config::getDoubleList, "a list of numbers"));
    if (numbers.stream().anyMatch(number -> number <= 0)) {
      throw wrong(key, "a list of positive numbers");
    }
    return numbers;
  }

  public Config table(String key) {
    return read(key, Config::getConfig, "a table in braces");
  }

  public List<? extends Config> tables(String key) {
    return filled(key, read(key, Config::getConfigList, "a list of rows in braces"));
  }

  private <T> List<T> filled(String key, List<T> list) {
    if (list.isEmpty()) {
      throw wrong(key, "a list that is not empty");
    }
    return list;
  }

  public BadInput wrong(String key, String expected) {
    String place = MachineFile.place(source, value(key).origin());
    return new BadInput(
        place
            + ": "
            + key
            + " must be "
            + expected
            + (place.equals(source) ? ". Set it too." : "."));
  }
}
