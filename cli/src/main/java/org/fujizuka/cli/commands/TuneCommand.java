package org.fujizuka.cli.commands;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.fujizuka.cli.options.RepeatedJobOptions;
import org.fujizuka.cli.options.ReportOptions;
import org.fujizuka.cli.terminal.Terminal;
import org.fujizuka.cli.terminal.ToolListener;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Submission;
import org.fujizuka.runtime.output.BadUsage;
import org.fujizuka.runtime.output.OutputFile;
import org.fujizuka.tools.report.Trace;
import org.fujizuka.tools.tune.Goal;
import org.fujizuka.tools.tune.Tune;
import org.fujizuka.tools.tune.Tuned;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fujizuka tune}: searches for a script's best settings, and writes the better script. */
@Command(
    name = "tune",
    description =
        "Try shapes, rank maps, MCA parameters, algorithms, LLIO options, freq and eco_state, and"
            + " write the better script.",
    customSynopsis = "fujizuka tune [OPTIONS] [PJSUB OPTIONS] --output SCRIPT SCRIPT",
    sortOptions = false,
    footer = {
      "",
      "Examples:",
      "  fujizuka tune --output tuned.sh job.sh",
      "  fujizuka tune --for energy --budget 120 --output tuned.sh job.sh"
    })
public final class TuneCommand implements Callable<Integer> {
  private static final double MOST_BUDGET_SECONDS = 1e7;

  @Option(
      names = "--output",
      paramLabel = "SCRIPT",
      description = "The better script, if there is one. Its diff and any rank map go beside it.")
  @Nullable Path output;

  @Option(
      names = "--for",
      paramLabel = "time|node-hours|energy",
      description = "What to lower. Default: time.")
  String goal = "time";

  @Option(
      names = "--budget",
      paramLabel = "SECONDS",
      description = "The wall time of the whole search. Default: 600.")
  @Nullable Double budget;

  @Option(
      names = "--json",
      paramLabel = "FILE",
      description = "Write the outcome and every trial as JSON.")
  @Nullable Path json;

  @Option(
      names = "--summary",
      paramLabel = "FILE.md",
      description = "Write the report's text and tables in Markdown.")
  @Nullable Path summary;

  @Mixin ReportOptions reporting = new ReportOptions();
  @Mixin RepeatedJobOptions job = new RepeatedJobOptions();

  private static final class Progress extends ToolListener implements Tune.Listener {
    @Override
    public void onRun(String what) {
      endDisplay();
      Terminal.reply("running " + what);
    }

    @Override
    public void onTried(String outcome) {
      endDisplay();
      Terminal.reply("  " + outcome);
    }
  }

  @Override
  public Integer call() {
    Progress progress = new Progress();
    return progress.exitStatusOf(() -> tune(progress));
  }

  private int tune(Progress progress) {
    String script = job.script("tune");
    Path file = output;
    if (file == null) {
      throw new BadUsage("Give --output a file for the better script");
    }
    Path diff = Path.of(file + ".diff");
    Submission submission =
        reporting
            .applyTo(job.scenario(), Optional.ofNullable(summary).map(_ -> new int[0]))
            .submitScript(Path.of(script));
    Tune tune = configured(Tune.of(submission).listener(progress));
    // An earlier tuned script stays until there is a new one.
    tune.checkOutput(file);
    new OutputFile(OutputFile.Kind.TUNE_DIFF, diff).check(List.of(script));
    OutputFile.prepare(
        Stream.of(
                OutputFile.Kind.TUNE_RESULT.at(json),
                OutputFile.Kind.SUMMARY.at(summary),
                reporting.files())
            .flatMap(some -> some),
        List.of(script));
    Tuned tuned;
    try {
      tuned = tune.run();
    } finally {
      progress.endDisplay();
    }
    tuned.summary().forEach(Terminal::say);
    if (tuned.isBetter()) {
      tuned.writeScript(file);
      tuned.writeDiff(diff, file);
      tuned.diff(file).forEach(Terminal::say);
      Terminal.say("Script: " + file + ", and its diff: " + diff);
    } else if (Files.exists(file)) {
      Terminal.say(file + " is from an earlier search, and is left as it is.");
    }
    Optional.ofNullable(json).ifPresent(tuned::writeJson);
    List<Result> results =
        Stream.concat(Stream.of(tuned.before()), tuned.after().stream()).toList();
    reporting.write(results, tuned::writeReport, trace -> Trace.write(trace, results));
    if (summary != null) {
      tuned.writeSummary(summary);
      Terminal.say("Summary: " + summary);
    }
    return tuned.before().exitStatus();
  }

  private Tune configured(Tune plain) {
    Tune tune =
        plain.goal(
            Arrays.stream(Goal.values())
                .filter(each -> each.word().equalsIgnoreCase(goal))
                .findAny()
                .orElseThrow(
                    () ->
                        new BadUsage("--for is '" + goal + "'. Write time, node-hours or energy")));
    if (budget != null && !(budget >= 1 && budget <= MOST_BUDGET_SECONDS)) {
      throw new BadUsage("--budget is out of range. Write seconds from 1 to 10000000");
    }
    return budget == null ? tune : tune.budget(Duration.ofMillis(Math.round(1000 * budget)));
  }
}
