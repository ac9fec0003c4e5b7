package org.fujizuka.jobs;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What {@code --bulk}, {@code --step} and {@code --sparam} ask for.
 *
 * @param first the first number of a bulk job, or a step's own if it gives one, or else -1
 * @param parameters a step's, such as {@code jnam} and {@code jid}
 */
public record SubJobs(
    Model model, int first, int last, Map<String, String> parameters, Optional<StepRule> rule) {
  /** By its letters in {@code pjstat}. */
  public enum Model {
    NM,
    BU,
    ST
  }

  private static final Pattern RANGE = Pattern.compile("(\\d{1,6})-(\\d{1,6})");

  public static SubJobs of(PjsubOptions options) {
    Optional<Setting> bulk = options.get("--bulk");
    Optional<Setting> step = options.get("--step");
    Optional<Setting> given = options.get("--sparam");
    if (bulk.isPresent() && step.isPresent()) {
      throw bulk.get().invalidWith("--bulk", "--step", "Keep one of them.");
    } else if (bulk.isPresent()) {
      return bulk(
          given.orElseThrow(
              () ->
                  bulk.get()
                      .invalidWith(
                          "--bulk", "no --sparam", "Give the numbers, such as --sparam 0-7.")));
    } else if (step.isPresent()) {
      return given
          .map(SubJobs::step)
          .orElse(new SubJobs(Model.ST, -1, -1, Map.of(), Optional.empty()));
    }
    // A script's --sparam may wait for a --bulk or --step on the command line.
    return new SubJobs(Model.NM, -1, -1, Map.of(), Optional.empty());
  }

  private static SubJobs bulk(Setting setting) {
    Matcher range = RANGE.matcher(setting.value());
    if (!range.matches() || Integer.parseInt(range.group(1)) > Integer.parseInt(range.group(2))) {
      throw setting.invalid("Write the first and the last number, such as 0-7.");
    }
    return new SubJobs(
        Model.BU,
        Integer.parseInt(range.group(1)),
        Integer.parseInt(range.group(2)),
        Map.of(),
        Optional.empty());
  }

  private static SubJobs step(Setting setting) {
    Map<String, String> parameters = new TreeMap<>();
    for (String item : setting.value().split(",\\s*(?=[a-z]+=)", -1)) {
      String[] sides = item.strip().split("=", 2);
      if (sides.length < 2
          || !(sides[0].matches("jnam|sd|send")
              || (sides[0].matches("jid|sn") && sides[1].matches("\\d{1,8}")))) {
        throw setting.invalid("A step takes jid=ID, jnam=NAME, sn=NUMBER and sd=CONDITION.");
      }
      parameters.put(sides[0], sides[1]);
    }
    int number = Integer.parseInt(parameters.getOrDefault("sn", "-1"));
    return new SubJobs(
        Model.ST,
        number,
        number,
        parameters,
        Optional.ofNullable(parameters.get("sd"))
            .filter(text -> !text.equalsIgnoreCase("none"))
            .map(text -> StepRule.parse(text, setting)));
  }
}
