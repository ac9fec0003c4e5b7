package org.fujizuka.jobs.pjsub;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A step's {@code sd=}: the step is deleted if an earlier one has ended in a certain way.
 *
 * @param onPjmCode whether it looks at the PJM code, and not the exit status
 * @param steps the steps whose ends it tests; empty for the one that ran last
 */
public record StepRule(
    boolean onPjmCode, String operator, List<Integer> values, Scope scope, List<Integer> steps) {
  /**
   * What is deleted: this step, this step and those that depend on it, or all steps from this one
   * on.
   */
  public enum Scope {
    ONE,
    AFTER,
    ALL
  }

  /** An earlier step. {@code deleted} is present if it did not run. */
  public record Earlier(int step, int exitStatus, int pjmCode, Optional<Scope> deleted) {}

  /** The PJM code of a step that is deleted. */
  public static final int PJM_CODE = 6;

  private static final Pattern FORM =
      Pattern.compile(
          "(ec|pc)(==|!=|<=|>=|<|>)(-?\\d{1,9}(?:,-?\\d{1,9}){0,99})"
              + "(?::(one|after|all)?((?::\\d{1,8}){0,99}))?");

  /** Parses the value of {@code sd=}. The result is empty for {@code NONE}. */
  static Optional<StepRule> parse(String text, OptionValue setting) {
    Matcher parts = FORM.matcher(text.replaceAll("\\s", ""));
    if (text.matches("(NONE|None|none)(:.*)?")) {
      return Optional.empty();
    } else if (!parts.matches()
        || (parts.group(3).contains(",") && !parts.group(2).matches("[=!]="))) {
      throw setting.invalid("Write sd= as in ec!=0:one:0, with one, after or all.");
    }
    return Optional.of(
        new StepRule(
            parts.group(1).equals("pc"),
            parts.group(2),
            numbers(parts.group(3)),
            Scope.valueOf(
                Objects.requireNonNullElse(parts.group(4), "one").toUpperCase(Locale.ROOT)),
            numbers(Objects.requireNonNullElse(parts.group(5), ""))));
  }

  private static List<Integer> numbers(String text) {
    return Arrays.stream(text.split("[,:]", -1))
        .filter(part -> !part.isEmpty())
        .map(Integer::valueOf)
        .toList();
  }

  /**
   * Returns the scope with which a step is deleted after the {@code earlier} steps, or empty if it
   * runs. Of several rules that hold, the widest counts.
   */
  public static Optional<Scope> deletes(List<StepRule> rules, List<Earlier> earlier) {
    if (earlier.stream().anyMatch(each -> each.deleted().equals(Optional.of(Scope.ALL)))) {
      return Optional.of(Scope.ALL);
    }
    return rules.stream()
        .flatMap(rule -> rule.watched(earlier).flatMap(step -> rule.verdict(step).stream()))
        .max(Comparator.naturalOrder());
  }

  private Stream<Earlier> watched(List<Earlier> earlier) {
    return steps.isEmpty()
        ? earlier.reversed().stream().filter(each -> each.deleted().isEmpty()).limit(1)
        : earlier.stream().filter(each -> steps.contains(each.step()));
  }

  /**
   * Tests one earlier step. A deleted one deletes the steps that depend on it only under {@code
   * after}.
   */
  private Optional<Scope> verdict(Earlier step) {
    return step.deleted().isPresent()
        ? step.deleted().filter(Scope.AFTER::equals)
        : Optional.of(scope).filter(_ -> holds(onPjmCode ? step.pjmCode() : step.exitStatus()));
  }

  private boolean holds(int code) {
    return switch (operator) {
      case "==" -> values.contains(code);
      case "!=" -> !values.contains(code);
      case "<" -> code < values.getFirst();
      case "<=" -> code <= values.getFirst();
      case ">" -> code > values.getFirst();
      default -> code >= values.getFirst();
    };
  }
}
