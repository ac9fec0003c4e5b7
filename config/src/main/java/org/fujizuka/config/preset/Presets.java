package org.fujizuka.config.preset;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigValue;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The built-in presets. What a different machine inherits from Fugaku counts as assumed. */
public final class Presets {
  /** The first preset is the default. */
  public static final List<String> NAMES = List.of("fugaku", "fugaku-seminar", "k", "angara");

  static final String EXTENDS = "extends";
  static final String SOURCES = "sources";
  static final String VALUE = "value";

  private static final String FOLDER = "/org/fujizuka/config/";

  private Presets() {}

  public static Optional<String> nameOf(String word) {
    return Optional.of(word.strip().toLowerCase(Locale.ROOT)).filter(NAMES::contains);
  }

  public static Optional<SortedMap<String, Constant>> named(String word) {
    return nameOf(word).map(Presets::read);
  }

  static SortedMap<String, Constant> read(String name) {
    Config own = ConfigFactory.parseResources(Presets.class, FOLDER + name + ".conf").resolve();
    SortedMap<String, Constant> constants = new TreeMap<>();
    if (own.hasPath(EXTENDS)) {
      String base = own.getString(EXTENDS);
      constants.putAll(read(base));
      if (own.hasPath("title")) {
        constants.replaceAll((_, constant) -> constant.assumed("inherited from " + base));
      }
    }
    collect("", own.withoutPath(EXTENDS).withoutPath(SOURCES).root(), constants);
    return constants;
  }

  /** Adds the constants of a HOCON group, each of which must have a mark. */
  static void collect(String prefix, ConfigObject group, Map<String, Constant> constants) {
    group.forEach(
        (name, value) -> {
          ConfigObject inner = (ConfigObject) value;
          if (inner.containsKey(VALUE)) {
            constants.put(
                prefix + name,
                marked(prefix + name, requireNonNull(inner.get(VALUE)), inner).orElseThrow());
          } else {
            collect(prefix + name + ".", inner, constants);
          }
        });
  }

  static Optional<Constant> marked(String key, ConfigValue value, ConfigObject marks) {
    return Arrays.stream(Constant.Mark.values())
        .filter(mark -> marks.containsKey(mark.word()))
        .findFirst()
        .map(mark -> new Constant(key, value, mark, marks.toConfig().getString(mark.word())));
  }
}
