package org.fujizuka.tools.tune;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.Result;
import org.fujizuka.jobs.files.JobFiles;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.jobs.script.JobScript;
import org.fujizuka.runtime.output.AtomicFile;
import org.fujizuka.runtime.output.BadUsage;
import org.fujizuka.runtime.output.OutputFile;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.tools.internal.Refusals;
import org.fujizuka.tools.report.internal.Markdown;
import org.fujizuka.tools.report.internal.Page;
import org.fujizuka.tools.report.internal.ReportedJob;
import org.fujizuka.tools.search.Advice;
import org.fujizuka.tools.search.Change;
import org.fujizuka.tools.search.Cost;

/**
 * What a {@link Tune} has found. Each method that writes a file replaces none but an earlier one of
 * its kind, and throws {@link IllegalArgumentException} if it cannot write it.
 */
public final class Tuned {
  private static final int FORMAT = 1;
  private static final int CONTEXT_LINES = 3;
  private static final Pattern OWN_PATH = Pattern.compile("\\$\\{?(0|BASH_SOURCE)\\b");

  /**
   * One run with changed settings.
   *
   * @param status as in the JSON result, or {@code broken-off} if it took too long
   * @param figure its seconds, node-hours or joules, if it completed
   */
  public record Trial(List<String> settings, String status, OptionalDouble figure) {}

  /**
   * The best trial, and the full run of its script.
   *
   * @param text gives the new script for the path of its hostfile
   */
  record Found(
      Path file,
      JobScript script,
      Function<Path, byte[]> text,
      Change change,
      Cost predicted,
      Result after,
      boolean confirmed) {}

  private final Goal goal;
  private final Result before;
  private final Advice advice;
  private final List<Trial> trials;
  private final Optional<Found> found;

  Tuned(Goal goal, Result before, Advice advice, List<Trial> trials, Optional<Found> found) {
    this.goal = goal;
    this.before = before;
    this.advice = advice;
    this.trials = List.copyOf(trials);
    this.found = found;
  }

  private Optional<Found> better() {
    return found.filter(Found::confirmed);
  }

  /** Whether there is a new script, whose gain a full run has confirmed. */
  public boolean isBetter() {
    return better().isPresent();
  }

  /** The run of the job as it is. */
  public Result before() {
    return before;
  }

  /** The full run of the better script. */
  public Optional<Result> after() {
    return better().map(Found::after);
  }

  /** The part of the goal's figure that the better script saves, or 0. */
  public double gain() {
    return after().map(result -> 1 - figureOf(result) / figureOf(before)).orElse(0.0);
  }

  private double figureOf(Result result) {
    return goal.of(Cost.of(result).orElseThrow());
  }

  /** What the better script changes, such as {@code -L eco_state=0}. */
  public List<String> changes() {
    return better().map(each -> each.change().settings()).orElse(List.of());
  }

  /** In the order in which they ran. */
  public List<Trial> trials() {
    return trials;
  }

  /** Whether the budget had room for every trial. */
  public boolean isComplete() {
    return advice.limit().isEmpty();
  }

  /** The lines that {@code fujizuka tune} prints. */
  public List<String> summary() {
    if (before.outcome() != Outcome.COMPLETED) {
      return List.of(
          "The job's status is "
              + Internals.reportOf(before).status()
              + ". Let it complete under 'fujizuka run' first.");
    }
    List<String> lines = new ArrayList<>();
    lines.add(
        trials.size()
            + (trials.size() == 1 ? " trial" : " trials")
            + (isComplete() ? "." : ", until the budget ended."));
    if (trials.isEmpty() && !isComplete()) {
      return List.of(
          "The budget ended before the first trial. Raise --budget, or tune a run with fewer"
              + " steps.");
    } else if (found.isEmpty()) {
      lines.add(
          "None is better by 1 % of what the programs take. The job stays at "
              + goal.text(figureOf(before))
              + ".");
    } else if (!isBetter()) {
      lines.add(
          "None is better: a full run did not confirm the gain of "
              + found.get().change()
              + ". "
              + Cost.of(found.get().after())
                  .map(cost -> "It took " + goal.text(goal.of(cost)))
                  .orElse("Its status was " + Internals.reportOf(found.get().after()).status())
              + ". The job stays at "
              + goal.text(figureOf(before))
              + ".");
    } else {
      lines.addAll(gainLines());
    }
    return lines;
  }

  private List<String> gainLines() {
    List<String> lines = new ArrayList<>();
    advice
        .steps()
        .forEach(
            step ->
                lines.add(
                    "  saves "
                        + goal.text(goal.of(step.before()) - goal.of(step.after()))
                        + ": "
                        + step.change()));
    Result after = required().after();
    lines.add(
        String.format(
            Locale.ROOT,
            "A full run takes %s instead of %s, which is %.1f %% less. The trials said %s.",
            goal.text(figureOf(after)),
            goal.text(figureOf(before)),
            100 * gain(),
            goal.text(goal.of(required().predicted()))));
    lines.add(
        String.format(
            Locale.ROOT,
            "Its programs take %.6f s instead of %.6f s.",
            after.programSeconds(),
            before.programSeconds()));
    if (required().script().cleaned()) {
      lines.add(
          "The new script has no CRLF or byte-order mark, so the diff applies only after"
              + " dos2unix.");
    }
    if (goal == Goal.TIME
        && !Internals.reportOf(after)
            .uncertainSeconds()
            .isSurelyBelow(Internals.reportOf(before).uncertainSeconds())) {
      lines.add("The gain is within the model's error, so the real machine may not show it.");
    }
    return lines;
  }

  /** The rank map that goes with a script, which lies beside it. */
  public static Path hostfileOf(Path script) {
    return Path.of(script + ".hostfile");
  }

  /**
   * Writes the better script, and beside it its {@linkplain #hostfileOf rank map} if it has one.
   * The job finds that by the same path, from its own directory.
   *
   * @throws IllegalStateException if there is no better script
   */
  public void writeScript(Path file) {
    Found best = required();
    Refusals.asIllegalArgument(
        () -> {
          JobReport report = Internals.reportOf(before);
          checkOutput(
              file,
              best.file(),
              report.files().orElseThrow().directory(),
              report.job().orElseThrow().options());
          best.change()
              .map()
              .ifPresent(
                  map ->
                      new OutputFile(OutputFile.Kind.HOSTFILE, hostfileOf(file))
                          .write(out -> out.write(map.hostfile())));
          AtomicFile.writeLike(file, best.text().apply(hostfileOf(file)), best.file());
        });
  }

  /**
   * Throws {@link BadUsage} if a new script or its rank map would spoil a file of the job or its
   * user.
   */
  static void checkOutput(Path file, Path script, Path directory, PjsubOptions options) {
    if (file.toString().matches("(?s).*[,\"\\p{Cc}].*")
        || (Files.exists(file) && !Files.isRegularFile(file))) {
      throw new BadUsage(
          "The better script needs a plain file, with no comma or quote in its path");
    } else if (options
        .valueOf("rank-map-hostfile")
        .filter(own -> JobFiles.isSame(directory.resolve(own), hostfileOf(file)))
        .isPresent()) {
      throw new BadUsage(
          hostfileOf(file)
              + " is the job's own rank map, and would be lost. Give the better script another"
              + " name");
    } else if (!JobFiles.isSame(file.resolveSibling("."), script.resolveSibling("."))
        && findsItsDirectory(script)) {
      throw new BadUsage(
          "The script finds its files through its own path, so put the better one beside it");
    }
    new OutputFile(OutputFile.Kind.TUNED, file).check(List.of(script.toString()));
    new OutputFile(OutputFile.Kind.HOSTFILE, hostfileOf(file)).check(List.of(script.toString()));
  }

  private static boolean findsItsDirectory(Path script) {
    return OWN_PATH
        .matcher(
            new String(JobScript.read(script, new Findings()).body(), StandardCharsets.ISO_8859_1))
        .find();
  }

  private Found required() {
    return better().orElseThrow(() -> new IllegalStateException("no script is better"));
  }

  /**
   * The unified diff from the job's script to the better one, as if that were written to this file.
   *
   * @throws IllegalStateException if there is no better script
   */
  public List<String> diff(Path file) {
    return diff(file, StandardCharsets.UTF_8);
  }

  private List<String> diff(Path file, Charset charset) {
    Found best = required();
    List<String> old = new String(best.script().body(), charset).lines().toList();
    List<String> tuned = new String(best.text().apply(hostfileOf(file)), charset).lines().toList();
    UnaryOperator<String> named =
        name -> new String(name.getBytes(StandardCharsets.UTF_8), charset);
    return UnifiedDiffUtils.generateUnifiedDiff(
        named.apply(before.name()),
        named.apply(file.toString()),
        old,
        DiffUtils.diff(old, tuned),
        CONTEXT_LINES);
  }

  /** Writes the {@link #diff} to a {@code script}, with the bytes that the job's own has. */
  public void writeDiff(Path file, Path script) {
    byte[] bytes =
        (String.join("\n", diff(script, StandardCharsets.ISO_8859_1)) + "\n")
            .getBytes(StandardCharsets.ISO_8859_1);
    Refusals.asIllegalArgument(
        () -> {
          new OutputFile(OutputFile.Kind.TUNE_DIFF, file).check(List.of());
          AtomicFile.writeBytes(file, bytes);
        });
  }

  /** Writes the file of {@code --json}. */
  public void writeJson(Path file) {
    ObjectMapper mapper =
        new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);
    ObjectNode json =
        mapper
            .createObjectNode()
            .put("format", FORMAT)
            .put("tuned_for", goal.word())
            .put("status", Internals.reportOf(before).status())
            .put("better", isBetter())
            .put("gain", gain())
            .put("complete", isComplete());
    json.putPOJO("before", Cost.of(before).orElse(null));
    json.putPOJO("predicted", found.map(Found::predicted).orElse(null));
    json.putPOJO("after", found.map(Found::after).flatMap(Cost::of).orElse(null));
    json.putPOJO("changes", changes());
    ArrayNode rows = json.putArray("trials");
    for (Trial trial : trials) {
      rows.addObject()
          .putPOJO("settings", trial.settings())
          .put("status", trial.status())
          .putPOJO("figure", trial.figure().isPresent() ? trial.figure().getAsDouble() : null);
    }
    Refusals.asIllegalArgument(
        () ->
            new OutputFile(OutputFile.Kind.TUNE_RESULT, file)
                .write(
                    out ->
                        out.write(
                            mapper.writerWithDefaultPrettyPrinter().writeValueAsString(json)
                                + "\n")));
  }

  /**
   * Writes a report on the job as it is, with the changes as its advice, and on the better script.
   * The job's scenario must be {@link Scenario#recorded}.
   */
  public void writeReport(Path file) {
    Page.write(file, reportedJobs(), Optional.empty());
  }

  /** Writes the same as a summary in Markdown. */
  public void writeSummary(Path file) {
    Markdown.write(file, reportedJobs());
  }

  private List<ReportedJob> reportedJobs() {
    Advice proven =
        isBetter() ? advice : new Advice(List.of(), true, advice.trials(), advice.limit());
    return Stream.concat(
            Stream.of(ReportedJob.of(before, ": as it is").advised(proven)),
            after().stream().map(result -> ReportedJob.of(result, ": tuned")))
        .toList();
  }
}
