package org.fujizuka.config;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueType;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the constants of a HOCON preset, each either a bare value or a marked one. */
final class Preset {
  private static final String DEFAULT = "fugaku";
  private static final Pattern INCLUDE = Pattern.compile("\\binclude\\s+(\"|\\w+\\()");
  private static final long MAX_FILE_BYTES = 1 << 20;

  private final Config config;

  private Preset(Config config) {
    this.config = config;
  }

  /** Opens a built-in preset by name, or a file whose values replace the default preset's. */
  static Preset open(String nameOrFile) {
    Config builtIn = builtIn(nameOrFile.toLowerCase(Locale.ROOT));
    if (!builtIn.isEmpty()) {
      return new Preset(builtIn);
    }
    File file = new File(nameOrFile);
    if (!file.isFile() || file.length() > MAX_FILE_BYTES) {
      throw new BadInput(
          "machine '"
              + nameOrFile
              + "' is neither a preset nor a file of at most 1 MiB. The presets are: "
              + DEFAULT
              + ".");
    }
    return new Preset(builtIn(DEFAULT)).changedBy(file);
  }

  Preset changedBy(File file) {
    if (!file.isFile() || file.length() > MAX_FILE_BYTES) {
      throw new BadInput(
          file + " is not a file of at most 1 MiB. Name a copy of " + DEFAULT + "-site.conf.");
    }
    Config base = config;
    Config changes =
        ConfigFactory.parseString(
                textOf(file), ConfigParseOptions.defaults().setOriginDescription(file.toString()))
            .resolve();
    for (Map.Entry<String, ConfigValue> change : changes.entrySet()) {
      if (!isKnown(base, change.getKey())) {
        throw new BadInput(
            change.getValue().origin().description()
                + ": '"
                + change.getKey()
                + "' is not a constant of the preset. Use a key of "
                + DEFAULT
                + ".conf.");
      }
    }
    return new Preset(changes.withFallback(base));
  }

  private static String textOf(File file) {
    try {
      String text =
          new String(Files.readAllBytes(file.toPath()), StandardCharsets.UTF_8)
              .replaceAll("\r\n?", "\n");
      // HOCON would pass over a missing file in silence, and fetch a URL.
      if (INCLUDE.matcher(text).find()) {
        throw new BadInput(file + ": a machine file cannot include another. Copy its lines in.");
      }
      return text;
    } catch (IOException e) {
      throw new BadInput("cannot read " + file + ". Check its permissions.");
    }
  }

  static Preset parse(String text) {
    return new Preset(ConfigFactory.parseString(text));
  }

  String render() {
    return config.root().render(ConfigRenderOptions.concise());
  }

  static Preset standard() {
    return open(DEFAULT);
  }

  private static Config builtIn(String name) {
    return name.matches("[a-z0-9]+")
        ? ConfigFactory.parseResources(Preset.class, name + ".conf").resolve()
        : ConfigFactory.empty();
  }

  private static boolean isKnown(Config base, String key) {
    return base.hasPath(key)
        || base.hasPath(key.replaceFirst("\\.(published|fitted|assumed|value\\..*)$", ".value"));
  }

  private String path(String key) {
    return config.getValue(key).valueType() == ConfigValueType.OBJECT
            && config.hasPath(key + ".value")
        ? key + ".value"
        : key;
  }

  boolean has(String key) {
    return config.hasPath(key);
  }

  double number(String key, double least, double most) {
    double value = config.getDouble(path(key));
    if (!(value >= least && value <= most)) {
      throw wrong(key, "a number from " + plain(least) + " to " + plain(most));
    }
    return value;
  }

  int count(String key, int least, int most) {
    double value = number(key, least, most);
    if (value != Math.rint(value)) {
      throw wrong(key, "a whole number");
    }
    return (int) value;
  }

  int count(String key, int least) {
    return count(key, least, Integer.MAX_VALUE);
  }

  long bytes(String key) {
    return (long) number(key, 1, 0x1p50);
  }

  /** A rate in bytes a second, as picoseconds a byte. */
  double psPerByte(String key) {
    return Picos.PER_SECOND / number(key, 1e6, 1e15);
  }

  /** A time whose key ends in its unit, {@code -ns} or {@code -us}, as picoseconds. */
  long picos(String key) {
    return Math.round(number(key, 0.001, 1e6) * (key.endsWith("-us") ? 1e6 : 1e3));
  }

  String text(String key) {
    return config.getString(path(key));
  }

  /** One of an enum's constants, written in lower case with hyphens. */
  <T extends Enum<T>> T choice(String key, T[] choices) {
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

  List<String> texts(String key) {
    return filled(key, config.getStringList(path(key)));
  }

  List<Double> numbers(String key) {
    List<Double> numbers = filled(key, config.getDoubleList(path(key)));
    if (numbers.stream().anyMatch(number -> number <= 0)) {
      throw wrong(key, "a list of positive numbers");
    }
    return numbers;
  }

  Config table(String key) {
    return config.getConfig(path(key));
  }

  List<? extends Config> tables(String key) {
    return filled(key, config.getConfigList(path(key)));
  }

  private <T> List<T> filled(String key, List<T> list) {
    if (list.isEmpty()) {
      throw wrong(key, "a list that is not empty");
    }
    return list;
  }

  BadInput wrong(String key, String expected) {
    return new BadInput(
        config.getValue(path(key)).origin().description()
            + ": "
            + key
            + " must be "
            + expected
            + ".");
  }

  private static String plain(double number) {
    return java.math.BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }
}
