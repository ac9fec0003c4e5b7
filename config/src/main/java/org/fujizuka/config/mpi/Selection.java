package org.fujizuka.config.mpi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fujizuka.config.preset.Preset;
import org.jspecify.annotations.Nullable;

/** The rules that choose a collective's algorithm. fugaku-selection.conf explains their form. */
public final class Selection {
  /** An algorithm's name as a rule spells it, and the size of its segments, or 0 for none. */
  public record Candidate(String algorithm, long segmentBytes) {}

  /** What a rule can ask of a call. {@code bytes} is the size of the vector or the mean block. */
  public record Call(int ranks, int nodes, double bytes, long totalBytes) {}

  private record Rule(Predicate<Call> applies, List<Candidate> candidates) {}

  private static final String SIZE = "(\\d{1,12})([KM]?)";
  private static final Pattern CONDITION =
      Pattern.compile("(P|nodes|m|T|m/P|P/nodes)([<>])(=?)" + SIZE);
  private static final Pattern CANDIDATE = Pattern.compile("([\\w-]+)(?:/" + SIZE + ")?");

  private static final String RULES = "mpi.selection.rules.";

  private final Map<Collective, List<Rule>> rules;
  private final Map<Collective, List<Rule>> stockRules;

  /** Reads a machine's rules, and refuses one that names an unknown algorithm. */
  public Selection(Preset preset, AlgorithmNames algorithms) {
    rules = read(preset, RULES, algorithms);
    stockRules = read(preset, "mpi.selection.stock-rules.", algorithms);
  }

  /** The keys under which a preset may give a collective's rules. */
  public static Stream<String> presetKeys() {
    return Arrays.stream(Collective.values()).map(each -> RULES + each.key());
  }

  /** The candidates of the first rule that holds, and then those of the first stock rule. */
  public List<Candidate> candidates(Collective collective, Call call) {
    List<Candidate> all = new ArrayList<>(first(rules.get(collective), call));
    all.addAll(first(stockRules.get(collective), call));
    return all;
  }

  private static List<Candidate> first(@Nullable List<Rule> table, Call call) {
    for (Rule rule : table == null ? List.<Rule>of() : table) {
      if (rule.applies().test(call)) {
        return rule.candidates();
      }
    }
    return List.of();
  }

  private static Map<Collective, List<Rule>> read(
      Preset preset, String prefix, AlgorithmNames algorithms) {
    Map<Collective, List<Rule>> tables = new EnumMap<>(Collective.class);
    for (Collective collective : Collective.values()) {
      String key = prefix + collective.key();
      if (!preset.has(key)) {
        continue;
      }
      List<Rule> table = new ArrayList<>();
      for (String text : preset.texts(key)) {
        table.add(
            rule(text)
                .filter(rule -> namesKnownAlgorithms(rule, collective, algorithms))
                .orElseThrow(() -> preset.wrong(key, expected(collective, text))));
      }
      tables.put(collective, List.copyOf(table));
    }
    return tables;
  }

  /**
   * A rule may name an algorithm of any library, though MCA parameters force only the machine's.
   */
  private static boolean namesKnownAlgorithms(
      Rule rule, Collective collective, AlgorithmNames algorithms) {
    return rule.candidates().stream()
        .map(Candidate::algorithm)
        .allMatch(
            word ->
                Arrays.stream(MpiFamily.values())
                    .anyMatch(family -> algorithms.has(family, collective, word)));
  }

  private static String expected(Collective collective, String found) {
    return "rules such as \"P<=32 m<=4K: NAME/1K NAME\", with algorithms of "
        + collective.key()
        + ", not \""
        + found
        + "\"";
  }

  private static Optional<Rule> rule(String text) {
    int colon = text.indexOf(':');
    List<Optional<Predicate<Call>>> conditions =
        words(text.substring(0, Math.max(0, colon))).map(Selection::condition).toList();
    List<Optional<Candidate>> candidates =
        words(text.substring(colon + 1)).map(Selection::candidate).toList();
    if (colon < 0
        || conditions.contains(Optional.empty())
        || candidates.contains(Optional.empty())) {
      return Optional.empty();
    }
    return Optional.of(
        new Rule(
            conditions.stream().flatMap(Optional::stream).reduce(Predicate::and).orElse(_ -> true),
            candidates.stream().flatMap(Optional::stream).toList()));
  }

  private static Stream<String> words(String text) {
    return Arrays.stream(text.replace('\t', ' ').split(" ", -1)).filter(word -> !word.isEmpty());
  }

  private static Optional<Predicate<Call>> condition(String word) {
    Matcher parts = CONDITION.matcher(word);
    if (word.equals("power-of-two")) {
      return Optional.of(call -> Integer.bitCount(call.ranks()) == 1);
    } else if (!parts.matches()) {
      return Optional.empty();
    }
    ToDoubleFunction<Call> quantity =
        switch (parts.group(1)) {
          case "P" -> Call::ranks;
          case "nodes" -> Call::nodes;
          case "m" -> Call::bytes;
          case "P/nodes" -> call -> call.ranks() / (double) call.nodes();
          case "T" -> call -> (double) call.totalBytes();
          default -> call -> call.bytes() / call.ranks();
        };
    double sign = parts.group(2).equals("<") ? -1 : 1;
    boolean inclusive = !parts.group(3).isEmpty();
    double bound = (double) size(parts, 4);
    return Optional.of(
        call -> {
          double excess = sign * (quantity.applyAsDouble(call) - bound);
          return inclusive ? excess >= 0 : excess > 0;
        });
  }

  private static Optional<Candidate> candidate(String word) {
    Matcher parts = CANDIDATE.matcher(word);
    return parts.matches()
        ? Optional.of(new Candidate(parts.group(1), parts.group(2) == null ? 0 : size(parts, 2)))
        : Optional.empty();
  }

  private static long size(Matcher parts, int group) {
    return Long.parseLong(parts.group(group))
        << switch (parts.group(group + 1)) {
          case "K" -> 10;
          case "M" -> 20;
          default -> 0;
        };
  }
}
