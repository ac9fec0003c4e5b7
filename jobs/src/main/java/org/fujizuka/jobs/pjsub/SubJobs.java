package org.fujizuka.jobs.pjsub;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.input.Findings;

/**
 * What {@code --bulk}, {@code --step} and {@code --sparam} ask for.
 *
 * @param first a bulk job's first number, or a step's number if it gives one, or else -1
 * @param parameters a step's parameters, such as {@code jnam} and {@code jid}
 * @param rules a step is deleted if any of them holds
 */
public record SubJobs(
    Model model, int first, int last, Map<String, String> parameters, List<StepRule> rules) {
  /** The job model, as {@code pjstat} abbreviates it: normal, bulk or step. */
  public enum Model {
    NM,
    BU,
    ST
  }

  private static final Pattern RANGE = Pattern.compile("(\\d{1,6})-(\\d{1,6})");

  private static final String WAIT = "wait-time";
  private static final Pattern WAIT_TIME = Pattern.compile(WAIT + "=((\\d{1,9})|unlimited)");
  private static final int MOST_WAIT_SECONDS = 36_000;
  private static final int MOST_STEP_NUMBER = 65_535;

  public static SubJobs of(PjsubOptions options) {
    Optional<OptionValue> bulk = options.get("--bulk");
    List<OptionValue> given = options.subJobParameters();
    if (bulk.isPresent() && given.isEmpty()) {
      throw bulk.get()
          .invalidWith("--bulk", "no --sparam", "Give the numbers, such as --sparam 0-7.");
    } else if (bulk.isPresent()) {
      return bulk(given.getLast());
    } else if (options.get("--step").isPresent()) {
      return step(given);
    }
    // A script's --sparam may wait for a --bulk or --step on the command line.
    Map<String, String> parameters = new TreeMap<>();
    given.stream()
        .filter(setting -> options.isInteractive() && setting.value().contains(WAIT))
        .forEach(setting -> parameters.put(WAIT, waitTime(setting)));
    return new SubJobs(Model.NM, -1, -1, parameters, List.of());
  }

  private static String waitTime(OptionValue setting) {
    Matcher parts = WAIT_TIME.matcher(setting.value().strip());
    if (!parts.matches()
        || (parts.group(2) != null && Integer.parseInt(parts.group(2)) > MOST_WAIT_SECONDS)) {
      throw setting.invalid("Give wait-time=0 to " + MOST_WAIT_SECONDS + ", or unlimited.");
    }
    return parts.group(1);
  }

  /** How long an interactive job waits for its nodes; empty if for ever. */
  public OptionalLong waitSeconds() {
    String text = parameters.getOrDefault(WAIT, "0");
    return text.matches("\\d+") ? OptionalLong.of(Long.parseLong(text)) : OptionalLong.empty();
  }

  /**
   * Returns this step as a further step of {@code job}. An {@code sn=} on the command line applies
   * only to the first step.
   */
  public SubJobs joining(int job, PjsubOptions options) {
    Map<String, String> all = new TreeMap<>(parameters);
    all.put("jid", Integer.toString(job));
    boolean inherited =
        options.subJobParameters().stream()
            .anyMatch(each -> each.line() == 0 && each.value().matches("(.*,)?\\s*sn\\s*=.*"));
    return new SubJobs(model, inherited ? -1 : first, inherited ? -1 : last, all, rules);
  }

  /** Returns this step's number, given the job's highest so far, which is -1 if it has no step. */
  public int numberAfter(int highest) {
    int number = first >= 0 ? first : highest + 1;
    requireStepNumber(number);
    if (number <= highest) {
      throw new OptionValue("--sparam", "sn", Integer.toString(number), 0)
          .invalid("Give a number above " + highest + ", the job's highest so far.");
    }
    return number;
  }

  private static void requireStepNumber(int number) {
    if (number > MOST_STEP_NUMBER) {
      throw new BadInput(
          "[ERR.] PJM 0060 pjsub Step number overflowed. Give 0 to " + MOST_STEP_NUMBER + ".");
    }
  }

  private static SubJobs bulk(OptionValue setting) {
    Matcher range = RANGE.matcher(setting.value());
    if (!range.matches() || Integer.parseInt(range.group(1)) > Integer.parseInt(range.group(2))) {
      throw setting.invalid("Write the first and the last number, such as 0-7.");
    }
    return new SubJobs(
        Model.BU,
        Integer.parseInt(range.group(1)),
        Integer.parseInt(range.group(2)),
        Map.of(),
        List.of());
  }

  private static SubJobs step(List<OptionValue> given) {
    Map<String, String> parameters = new TreeMap<>();
    List<StepRule> rules = new ArrayList<>();
    for (OptionValue setting : given) {
      for (String item : setting.value().split(",\\s*(?=(?![ep]c\\b)[a-z]+\\s*=)", -1)) {
        String[] sides = item.strip().split("\\s*=\\s*", 2);
        if (sides.length < 2
            || !(sides[0].matches("jnam|sd|send")
                || (sides[0].matches("jid|sn") && sides[1].matches("\\d{1,8}")))) {
          throw setting.invalid("A step takes jid=ID, jnam=NAME, sn=NUMBER and sd=CONDITION.");
        } else if (sides[0].equals("sd")) {
          StepRule.parse(sides[1], setting).ifPresent(rules::add);
        } else if (sides[0].equals("jnam")) {
          PjsubRules.checkName(setting, sides[1], new Findings());
        }
        parameters.put(sides[0], sides[1]);
        if (parameters.containsKey("jid") && parameters.containsKey("jnam")) {
          throw setting.invalidWith("jid", "jnam", "Keep one of them.");
        }
      }
    }
    int number = Integer.parseInt(parameters.getOrDefault("sn", "-1"));
    requireStepNumber(number);
    return new SubJobs(Model.ST, number, number, parameters, List.copyOf(rules));
  }
}
