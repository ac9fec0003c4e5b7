package org.fujizuka.config.mca;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.fujizuka.config.input.Spelling;
import org.fujizuka.config.mpi.AlgorithmNames;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.mpi.MpiFamily;

/** Reads a user's MCA settings, and warns of each that has no effect or counts as another value. */
record McaParser(Library library, AlgorithmNames algorithms, Consumer<String> warnings) {
  /** The value that leaves the choice of an algorithm to the library. */
  static final String NO_ALGORITHM = "0";

  static final int MOST_SEGMENT_BYTES = 16_776_960;

  private static final McaRange SEGMENT_BYTES = McaRange.nearest(0, MOST_SEGMENT_BYTES);
  private static final McaRange RANK = McaRange.nearest(-1, Integer.MAX_VALUE);

  /** Fujitsu's guide spells this parameter in two ways. */
  private static final Map<String, String> OTHER_NAMES =
      Map.of("coll_select_decision_process", Mca.Parameter.COLL_SELECT_SHOW_DECISION_PROCESS.key());

  /** A machine's MPI library. It has no parameter whose name starts with one of {@code lacking}. */
  record Library(String title, MpiFamily family, List<String> lacking) {
    boolean lacks(String key) {
      return lacking.stream().anyMatch(key::startsWith);
    }
  }

  /** Returns the settings that take effect, with numbers as the library takes them. */
  Map<String, String> parse(Map<String, String> settings) {
    Map<String, String> accepted = new TreeMap<>();
    new TreeMap<>(settings)
        .forEach(
            (written, value) -> {
              String key = OTHER_NAMES.getOrDefault(written, written);
              parse(key, value.strip()).ifPresent(taken -> accepted.put(key, taken));
            });
    return accepted;
  }

  private Optional<String> parse(String key, String text) {
    if (library.lacks(key)) {
      return ignore(
          key, "has no effect on " + library.title() + ", whose mpi.lacking-parameters names it.");
    }
    Optional<Mca.Parameter> number = Mca.Parameter.named(key);
    if (number.isPresent()) {
      return number(number.get().range, key, text);
    }
    TextParameter.Named named = TextParameter.named(key);
    if (named == null) {
      return ignore(key, whyUnknown(key));
    }
    return switch (named.parameter().syntax) {
      case COMPONENTS ->
          text.equals("^tbi")
              ? Optional.of(text)
              : ignore(key, "is '" + text + "', which has no effect. Only ^tbi is modelled.");
      case RANKS -> {
        ranks(text);
        yield Optional.of(text);
      }
      case ALGORITHM -> algorithm(requireNonNull(named.collective()), key, text);
      case SEGMENT_BYTES -> number(SEGMENT_BYTES, key, text);
    };
  }

  private Optional<String> number(McaRange range, String key, String text) {
    return Optional.of(Integer.toString(range.parse(key, text, why -> warn(key, why))));
  }

  private Optional<String> algorithm(Collective collective, String key, String text) {
    if (text.equals(NO_ALGORITHM) || algorithms.has(library.family(), collective, text)) {
      return Optional.of(text);
    }
    String choices = String.join(", ", algorithms.names(library.family(), collective));
    return ignore(
        key,
        "is '"
            + text
            + "', which is not modelled and has no effect. Choose from: "
            + choices
            + ".");
  }

  /** Reads a list of ranks, or throws {@code BadInput}. */
  static Set<Integer> ranks(String text) {
    return Arrays.stream(text.split(",", -1))
        .map(rank -> RANK.parse(TextParameter.STATISTICS_RANKS.pattern(), rank.strip(), _ -> {}))
        .collect(Collectors.toUnmodifiableSet());
  }

  private static String whyUnknown(String key) {
    return UnmodelledMca.reason(key)
        .map(reason -> "has no effect, since " + reason + ".")
        .orElseGet(
            () ->
                "is unknown or not modelled, and has no effect. The nearest that is: "
                    + Spelling.nearest(key, Mca.names(), "_")
                    + ".");
  }

  private Optional<String> ignore(String key, String why) {
    warn(key, why);
    return Optional.empty();
  }

  void warn(String key, String why) {
    warnings.accept("MCA parameter " + key + " " + why);
  }
}
