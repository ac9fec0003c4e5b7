package org.fujizuka.config.preset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.input.Spelling;
import org.jspecify.annotations.Nullable;

/** A user's file of changes to a preset. */
public final class MachineFile {
  private static final Pattern INCLUDE = Pattern.compile("\\binclude\\s+(\"|\\w+\\()");
  private static final long MAX_BYTES = 1 << 20;
  private static final String AXES = "topology.axes";

  /** A short way to set the lengths in {@link #AXES}. */
  private static final String SHAPE = "topology.shape";

  private final File file;
  private final List<String> optionalKeys;
  private final Config changes;

  /** {@code optionalKeys} are those that the file may set although its preset leaves them out. */
  public MachineFile(File file, List<String> optionalKeys) {
    this.file = file;
    this.optionalKeys = optionalKeys;
    try {
      changes =
          ConfigFactory.parseString(
                  text(), ConfigParseOptions.defaults().setOriginDescription(file.toString()))
              .resolve();
    } catch (StackOverflowError nested) {
      throw new BadInput(
          file + ": its braces or lists are nested too deeply. Write KEY = VALUE on each line.");
    }
  }

  public static boolean isUsable(File file) {
    return file.isFile() && file.length() <= MAX_BYTES;
  }

  private String text() {
    try {
      String text = new String(Files.readAllBytes(file.toPath()), UTF_8).replaceAll("\r\n?", "\n");
      if (text.indexOf('\0') >= 0) {
        throw new BadInput(file + ":1: the file is binary or UTF-16. Save it as UTF-8.");
      } else if (INCLUDE.matcher(text).find()) {
        // HOCON would silently skip a missing file, and would fetch a URL.
        throw new BadInput(file + ": a machine file cannot include another. Copy its lines in.");
      }
      return text;
    } catch (IOException e) {
      throw new BadInput("cannot read " + file + ". Check its permissions.");
    }
  }

  /** The name of the preset that it extends. */
  public String preset() {
    ConfigValue base = changes.root().get(Presets.EXTENDS);
    return base == null
        ? Presets.NAMES.getFirst()
        : Presets.nameOf(String.valueOf(base.unwrapped()))
            .orElseThrow(
                () ->
                    badInput(
                        base, "extends must be one of " + String.join(", ", Presets.NAMES) + "."));
  }

  /** The constants of that preset, with the file's changes. */
  public SortedMap<String, Constant> machine() {
    SortedMap<String, Constant> constants = Presets.read(preset());
    constants.put(
        "name",
        new Constant(
            "name",
            ConfigValueFactory.fromAnyRef(file.getName()),
            Constant.Mark.ASSUMED,
            "the file's"));
    return applied(changes.withoutPath(Presets.EXTENDS), constants);
  }

  public SortedMap<String, Constant> appliedTo(SortedMap<String, Constant> base) {
    return applied(changes, new TreeMap<>(base));
  }

  private SortedMap<String, Constant> applied(Config own, SortedMap<String, Constant> constants) {
    apply("", own.withoutPath(Presets.SOURCES).root(), constants);
    ConfigValue shape =
        Optional.ofNullable(constants.remove(SHAPE)).map(Constant::value).orElse(null);
    if (shape != null) {
      constants.put(AXES, own(AXES, reshaped(requireNonNull(constants.get(AXES)).value(), shape)));
    }
    return constants;
  }

  private Stream<String> keys(SortedMap<String, Constant> constants) {
    return Stream.of(constants.keySet().stream(), Stream.of(SHAPE), optionalKeys.stream())
        .flatMap(keys -> keys);
  }

  private void apply(String prefix, ConfigObject group, SortedMap<String, Constant> constants) {
    new TreeMap<>(group)
        .forEach(
            (name, value) -> {
              String key = prefix + name.toLowerCase(Locale.ROOT);
              if (keys(constants).anyMatch(key::equals)) {
                constants.put(key, changed(key, value, constants.get(key)));
              } else if (value instanceof ConfigObject inner
                  && !inner.isEmpty()
                  && !inner.containsKey(Presets.VALUE)) {
                apply(key + ".", inner, constants);
              } else {
                throw badInput(
                    value,
                    "'"
                        + key
                        + "' is not a constant of the preset"
                        + Presets.NAMES.stream()
                            .filter(other -> Presets.read(other).containsKey(key))
                            .findFirst()
                            .map(other -> ", only under extends = " + other)
                            .orElse("")
                        + ". The nearest is "
                        + Spelling.nearest(key, keys(constants), ".")
                        + "; 'fujizuka machine' lists all.");
              }
            });
  }

  private Constant changed(String key, ConfigValue given, @Nullable Constant before) {
    ConfigObject marks = ConfigFactory.empty().root();
    ConfigValue value = given;
    if (given instanceof ConfigObject object
        && !object.isEmpty()
        && (object.containsKey(Presets.VALUE)
            || object.keySet().stream().allMatch(MachineFile::isValueOrMark))) {
      if (!object.keySet().stream().allMatch(MachineFile::isValueOrMark)
          || object.size() > (object.containsKey(Presets.VALUE) ? 2 : 1)) {
        throw badInput(
            given,
            key
                + " has "
                + new TreeSet<>(object.keySet())
                + ". Give it a value and one of published, fitted and assumed.");
      }
      marks = object;
      value = object.getOrDefault(Presets.VALUE, before == null ? given : before.value());
    }
    if (before != null) {
      requireColumns(key, value, before.value());
      // A bare table changes only its own entries. A marked or an empty one replaces them all.
      value =
          marks.size() > 1 || (value instanceof ConfigObject table && table.isEmpty())
              ? value
              : value.withFallback(before.value()).withOrigin(value.origin());
    }
    return Presets.marked(key, value, marks).orElse(own(key, value));
  }

  private static boolean isValueOrMark(String word) {
    return word.equals(Presets.VALUE)
        || Arrays.stream(Constant.Mark.values()).anyMatch(mark -> mark.word().equals(word));
  }

  private static Stream<ConfigObject> rows(ConfigValue table) {
    return table instanceof ConfigList list
        ? list.stream().filter(ConfigObject.class::isInstance).map(ConfigObject.class::cast)
        : Stream.empty();
  }

  private void requireColumns(String key, ConfigValue table, ConfigValue before) {
    Set<String> known =
        rows(before)
            .flatMap(row -> row.keySet().stream())
            .collect(Collectors.toCollection(TreeSet::new));
    rows(table)
        .flatMap(row -> row.entrySet().stream())
        .filter(cell -> !known.isEmpty() && !known.contains(cell.getKey()))
        .findFirst()
        .ifPresent(
            cell -> {
              throw badInput(
                  cell.getValue(),
                  "a row of "
                      + key
                      + " has no '"
                      + cell.getKey()
                      + "'. Use "
                      + String.join(", ", known)
                      + ".");
            });
  }

  private ConfigValue reshaped(ConfigValue axes, ConfigValue shape) {
    List<ConfigObject> rows = rows(axes).toList();
    String[] lengths = String.valueOf(shape.unwrapped()).split("[xX]", -1);
    if (lengths.length != rows.size()
        || !Arrays.stream(lengths).allMatch(length -> length.matches("\\d{1,9}"))) {
      throw badInput(
          shape,
          SHAPE
              + " must be "
              + rows.size()
              + " lengths joined by x, one for each of "
              + AXES
              + ".");
    }
    return ConfigValueFactory.fromIterable(
            IntStream.range(0, lengths.length)
                .mapToObj(
                    axis ->
                        rows.get(axis)
                            .withValue(
                                "length",
                                ConfigValueFactory.fromAnyRef(Integer.valueOf(lengths[axis]))))
                .toList())
        .withOrigin(shape.origin());
  }

  private Constant own(String key, ConfigValue value) {
    return Constant.setIn(place(file.toString(), value.origin()), key, value);
  }

  private BadInput badInput(ConfigValue value, String message) {
    return new BadInput(place(file.toString(), value.origin()) + ": " + message);
  }

  /** The file's name, with the line number if the value comes from that file. */
  static String place(String file, @Nullable ConfigOrigin origin) {
    return origin != null && origin.lineNumber() > 0 && origin.description().contains(file + ": ")
        ? file + ":" + origin.lineNumber()
        : file;
  }

  /** Rewords an error that the HOCON library has found. */
  public static BadInput badInput(String file, ConfigException fault) {
    ConfigOrigin origin = fault.origin();
    String message = String.valueOf(fault.getMessage());
    return new BadInput(
        place(file, origin)
            + ": "
            + (origin == null ? message : message.replace(origin.description() + ": ", ""))
            + ". Correct the file.");
  }
}
