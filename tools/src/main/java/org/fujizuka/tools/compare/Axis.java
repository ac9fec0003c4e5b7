package org.fujizuka.tools.compare;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.fujizuka.config.input.Spelling;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.mpi.internal.collective.selection.Algorithms;
import org.fujizuka.runtime.submission.MachineChoice;
import org.fujizuka.runtime.submission.Variation;

/** One varied name, with what each of its values changes in the job. */
record Axis(String name, List<Value> values) {
  /** The value that leaves the job's own setting as it is. */
  static final String KEEP = "-";

  /** A job can have only one of these, so giving one drops the other. */
  private static final List<String> RANK_ORDERS = List.of("rank-map-bychip", "rank-map-bynode");

  /** {@code text} is the value as the table shows it. */
  record Value(String text, Variation variation) {}

  /**
   * The name in its usual spelling, without a prefix such as {@code mpi.}. Throws {@link
   * IllegalArgumentException} if nothing of that name can be varied.
   */
  static String normalise(String given) {
    String written = given.strip();
    String name =
        written.matches("(?i)env\\..*")
            ? "env" + written.substring("env".length())
            : written.toLowerCase(Locale.ROOT).replaceFirst("^(l|mpi|llio)\\.", "");
    if (!name.matches("env\\.[A-Za-z_]\\w*") && names().noneMatch(name::equals)) {
      throw new IllegalArgumentException(
          "--vary has no '"
              + name
              + "'. The nearest is "
              + Spelling.nearest(name, names(), ".")
              + ", and a variable is env.NAME");
    }
    return name;
  }

  private static Stream<String> names() {
    return Stream.of(
            PjsubOptions.parameters().keySet().stream(),
            Mca.names().map(name -> "mca." + name),
            Stream.of("machine"))
        .flatMap(names -> names);
  }

  /**
   * Throws {@link BadInput} for a value that no job could have.
   *
   * @param options those of the job as it is
   */
  static Axis of(String name, List<String> values, PjsubOptions options, MachineChoice machines) {
    return new Axis(
        name,
        values.stream()
            .map(value -> withMode(name, value.strip(), options))
            .distinct()
            .map(
                value ->
                    new Value(
                        value,
                        value.equals(KEEP) ? Variation.NONE : variation(name, value, machines)))
            .toList());
  }

  /** A bare shape keeps the job's {@code :torus}, without which it would be another kind of job. */
  private static String withMode(String name, String value, PjsubOptions options) {
    return name.equals("node") && !value.equals(KEEP) && !value.contains(":")
        ? value + options.valueOf(name).orElse("").replaceFirst("[^:]*", "")
        : value;
  }

  private static Variation variation(String name, String value, MachineChoice machines) {
    String inner = name.substring(name.indexOf('.') + 1);
    if (name.equals("machine")) {
      var _ = machines.load(Optional.of(value));
      return new Variation(List.of(), List.of(), Map.of(), Optional.of(value));
    } else if (name.startsWith("mca.")) {
      var _ = machines.load().mca().with(Map.of(inner, value), Algorithms.ALL, _ -> {});
      return new Variation(List.of(), List.of(), Map.of(inner, value), Optional.empty());
    } else if (name.startsWith("env.")) {
      return Variation.ofOptions(List.of("-x", inner + "=" + value), List.of());
    }
    boolean flag = RANK_ORDERS.contains(name) || name.equals("perf");
    if (flag && value.equalsIgnoreCase("off")) {
      return Variation.ofOptions(List.of(), List.of(name));
    }
    boolean bare = flag && value.equalsIgnoreCase("on");
    return Variation.ofOptions(
        List.of(
            requireNonNull(PjsubOptions.parameters().get(name)), bare ? name : name + "=" + value),
        RANK_ORDERS.contains(name) ? RANK_ORDERS : List.of());
  }
}
