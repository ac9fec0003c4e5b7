package org.fujizuka.config.mca;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.fujizuka.config.mpi.Collective;
import org.jspecify.annotations.Nullable;

/**
 * The MCA parameters that are not one number: those whose value is a word or a list, and those that
 * exist once for each collective. {@link Mca.Parameter} declares the rest.
 */
public enum TextParameter {
  COMPONENTS("coll", Syntax.COMPONENTS, "^tbi turns the barrier gates off."),
  STATISTICS_RANKS(
      "mpi_print_stats_ranks",
      Syntax.RANKS,
      "The ranks that print their own statistics; -1, the default, for all."),
  SELECT_ALGORITHM(
      "coll_select_COLLECTIVE_algorithm",
      Syntax.ALGORITHM,
      "Forces an algorithm, for the calls that the barrier gates do not take."),
  SELECT_SEGMENT(
      "coll_select_COLLECTIVE_algorithm_segmentsize",
      Syntax.SEGMENT_BYTES,
      "Forces the bytes of a pipeline's segments."),
  TUNED_ALGORITHM(
      "coll_tuned_COLLECTIVE_algorithm",
      Syntax.ALGORITHM,
      "Forces an algorithm, if coll_tuned_use_dynamic_rules is 1."),
  TUNED_SEGMENT(
      "coll_tuned_COLLECTIVE_algorithm_segmentsize",
      Syntax.SEGMENT_BYTES,
      "Forces the bytes of segments, if coll_tuned_use_dynamic_rules is 1.");

  /** The forms of value that {@link McaParser} reads. */
  enum Syntax {
    COMPONENTS("^tbi"),
    RANKS("ranks, with commas between"),
    ALGORITHM("a name or a number"),
    SEGMENT_BYTES("0 to " + McaParser.MOST_SEGMENT_BYTES);

    private final String description;

    Syntax(String description) {
      this.description = description;
    }
  }

  /** One name that a user can write. {@code collective} is null unless the name has one in it. */
  record Named(TextParameter parameter, @Nullable Collective collective) {}

  private static final String PLACEHOLDER = "COLLECTIVE";
  private static final Map<String, Named> BY_KEY = index();

  private final String pattern;
  final Syntax syntax;
  private final String help;

  TextParameter(String pattern, Syntax syntax, String help) {
    this.pattern = pattern;
    this.syntax = syntax;
    this.help = help;
  }

  private static Map<String, Named> index() {
    Map<String, Named> index = new LinkedHashMap<>();
    for (Collective collective : Collective.values()) {
      for (TextParameter parameter : values()) {
        boolean general = !parameter.pattern.contains(PLACEHOLDER);
        index.put(parameter.key(collective), new Named(parameter, general ? null : collective));
      }
    }
    return index;
  }

  static Stream<String> keys() {
    return BY_KEY.keySet().stream();
  }

  static @Nullable Named named(String key) {
    return BY_KEY.get(key);
  }

  static boolean needsDynamicRules(String key) {
    Named named = named(key);
    return named != null
        && (named.parameter() == TUNED_ALGORITHM || named.parameter() == TUNED_SEGMENT);
  }

  /** Its name, in which {@code COLLECTIVE} stands for the key of any collective. */
  public String pattern() {
    return pattern;
  }

  String key(Collective collective) {
    return pattern.replace(PLACEHOLDER, collective.key());
  }

  /** The values that it takes, in words. */
  public String describeValues() {
    return syntax.description;
  }

  public String help() {
    return help;
  }
}
