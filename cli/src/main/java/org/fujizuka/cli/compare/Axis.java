package org.fujizuka.cli.compare;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.Spelling;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.mpi.internal.collective.selection.Algorithms;
import org.fujizuka.runtime.submission.Variation;

/** One {@code --vary}: a name, and what each of its values changes. */
public record Axis(String name, List<Value> values) {
  private static final String KEEP = "-";
  private static final List<String> ORDERS = List.of("rank-map-bychip", "rank-map-bynode");

  /** A value as the table shows it. */
  public record Value(String text, Variation variation) {}

  /**
   * Throws {@link IllegalArgumentException} for a mistake, and {@link BadInput} for a value that no
   * job could have.
   *
   * @param script the options of the job as it is
   * @param machines loads the named machine, or else the command line's
   */
  public static List<Axis> parse(
      List<String> given, PjsubOptions script, Function<Optional<String>, Machine> machines) {
    List<Axis> axes = new ArrayList<>();
    for (String text : given) {
      String[] parts = text.split("=", 2);
      String written = parts[0].strip();
      String name =
          written.matches("(?i)env\\..*")
              ? "env" + written.substring("env".length())
              : written.toLowerCase(Locale.ROOT).replaceFirst("^(l|mpi|llio)\\.", "");
      if (parts.length < 2 || Arrays.stream(parts[1].split(",", -1)).anyMatch(String::isBlank)) {
        throw new IllegalArgumentException(
            "--vary is '" + text + "'. Write a name and its values, such as node=4x6x16,8x6x8");
      } else if (axes.stream().anyMatch(axis -> axis.name.equals(name))) {
        throw new IllegalArgumentException(
            name + " is varied twice. Put all its values in one --vary");
      }
      requireKnown(name);
      axes.add(
          new Axis(
              name,
              Arrays.stream(parts[1].split(",", -1))
                  .map(value -> withMode(name, value.strip(), script))
                  .distinct()
                  .map(
                      value ->
                          new Value(
                              value,
                              value.equals(KEEP)
                                  ? Variation.NONE
                                  : variation(name, value, machines)))
                  .toList()));
    }
    return axes;
  }

  private static Stream<String> names() {
    return Stream.of(
            PjsubOptions.parameters().keySet().stream(),
            Mca.names().map(name -> "mca." + name),
            Stream.of("machine"))
        .flatMap(names -> names);
  }

  private static void requireKnown(String name) {
    if (!name.matches("env\\.[A-Za-z_]\\w*") && names().noneMatch(name::equals)) {
      throw new IllegalArgumentException(
          "--vary has no '"
              + name
              + "'. The nearest is "
              + Spelling.nearest(name, names(), ".")
              + ", and a variable is env.NAME");
    }
  }

  /**
   * A bare shape keeps the script's {@code :torus}, without which it would be another kind of job.
   */
  private static String withMode(String name, String value, PjsubOptions script) {
    return name.equals("node") && !value.equals(KEEP) && !value.contains(":")
        ? value + script.valueOf(name).orElse("").replaceFirst("[^:]*", "")
        : value;
  }

  private static Variation variation(
      String name, String value, Function<Optional<String>, Machine> machines) {
    String inner = name.substring(name.indexOf('.') + 1);
    if (name.equals("machine")) {
      var _ = machines.apply(Optional.of(value));
      return new Variation(List.of(), List.of(), Map.of(), Optional.of(value));
    } else if (name.startsWith("mca.")) {
      var _ =
          machines
              .apply(Optional.empty())
              .mca()
              .with(Map.of(inner, value), Algorithms.ALL, _ -> {});
      return new Variation(List.of(), List.of(), Map.of(inner, value), Optional.empty());
    } else if (name.startsWith("env.")) {
      return Variation.ofOptions(List.of("-x", inner + "=" + value), List.of());
    }
    boolean flag = ORDERS.contains(name) || name.equals("perf");
    if (flag && value.equalsIgnoreCase("off")) {
      return Variation.ofOptions(List.of(), List.of(name));
    }
    boolean bare = flag && value.equalsIgnoreCase("on");
    return Variation.ofOptions(
        List.of(
            requireNonNull(PjsubOptions.parameters().get(name)), bare ? name : name + "=" + value),
        ORDERS.contains(name) ? ORDERS : List.of());
  }
}
