package org.fujizuka.config;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The MCA parameters of one {@code mpiexec}. Immutable. */
public final class Mca {
  /** The parameters that are modelled. One with no default in the preset is unset until given. */
  public enum Parameter {
    COMMON_TOFU_FASTMODE_THRESHOLD(0, Integer.MAX_VALUE),
    COMMON_TOFU_MAX_FASTMODE_PROCS(-1, Integer.MAX_VALUE),
    COMMON_TOFU_MEDIUM_RECV_BUF_SIZE(256, 16_777_216),
    COMMON_TOFU_MAX_TNIS(1, Integer.MAX_VALUE),
    BTL_TOFU_EAGER_LIMIT(1, Integer.MAX_VALUE);

    private final int least;
    private final int most;

    Parameter(int least, int most) {
      this.least = least;
      this.most = most;
    }

    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }

    private int parse(String text) {
      if (text.matches("-?\\d{1,10}")) {
        long value = Long.parseLong(text);
        if (value >= least && value <= most) {
          return (int) value;
        }
      }
      throw new BadInput(
          "MCA parameter "
              + key()
              + " is '"
              + text
              + "'. Give a whole number from "
              + least
              + " to "
              + most
              + ".");
    }
  }

  private final Map<Parameter, Integer> values;

  private Mca(Map<Parameter, Integer> values) {
    this.values = values;
  }

  static Mca defaults(Preset preset) {
    Map<Parameter, Integer> values = new EnumMap<>(Parameter.class);
    for (Parameter parameter : Parameter.values()) {
      String key = "mpi.mca." + parameter.key();
      if (preset.has(key)) {
        values.put(parameter, preset.count(key, parameter.least, parameter.most));
      }
    }
    return new Mca(values);
  }

  /** These values with some replaced. Each name that is not modelled gets a warning. */
  public Mca with(Map<String, String> settings, Consumer<String> warnings) {
    Map<Parameter, Integer> changed = new EnumMap<>(values);
    settings.forEach(
        (name, text) ->
            Arrays.stream(Parameter.values())
                .filter(parameter -> parameter.key().equals(name))
                .findAny()
                .ifPresentOrElse(
                    parameter -> changed.put(parameter, parameter.parse(text)),
                    () ->
                        warnings.accept(
                            "MCA parameter " + name + " is not modelled and has no effect.")));
    return new Mca(changed);
  }

  /** Every value, in the form that {@link #with} takes. */
  public Map<String, String> settings() {
    return values.entrySet().stream()
        .collect(
            Collectors.toUnmodifiableMap(
                each -> each.getKey().key(), each -> each.getValue().toString()));
  }

  public int get(Parameter parameter) {
    return requireNonNull(values.get(parameter));
  }

  public int getOrElse(Parameter parameter, int unset) {
    return values.getOrDefault(parameter, unset);
  }
}
