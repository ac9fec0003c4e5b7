package org.fujizuka.cli;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.runtime.output.BadUsage;
import org.fujizuka.runtime.output.OutputFile;
import org.fujizuka.tools.compare.Ranking;
import org.fujizuka.tools.report.internal.Page;
import org.fujizuka.tools.report.internal.ReportedJob;
import org.fujizuka.tools.report.internal.TraceWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that ask where a job's time went. */
final class ReportOptions {
  private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "Write a page that shows where the time went, and what to try.")
  @Nullable Path report;

  @Option(
      names = "--trace",
      paramLabel = "FILE.json",
      description = "Write the ranks' timeline for Perfetto.")
  @Nullable Path trace;

  @Option(
      names = "--trace-ranks",
      paramLabel = "LIST",
      description = "The ranks in both timelines, such as 0,5,96-111. Default: 16, spread evenly.")
  @Nullable String ranks;

  Stream<OutputFile> files() {
    return Stream.concat(OutputFile.Kind.REPORT.at(report), OutputFile.Kind.TRACE.at(trace));
  }

  Recording recording() {
    boolean wanted = report != null || trace != null;
    if (ranks != null && !wanted) {
      throw new BadUsage("--trace-ranks goes with --report or --trace");
    }
    return wanted
        ? new Recording(Recording.Depth.GROUPS, ranks == null ? new int[0] : parse(ranks))
        : Recording.OFF;
  }

  private static int[] parse(String list) {
    int[] chosen =
        Arrays.stream(list.split(",", -1))
            .flatMapToInt(ReportOptions::range)
            .distinct()
            .limit(Recording.MOST_TRACED + 1)
            .sorted()
            .toArray();
    if (chosen.length > Recording.MOST_TRACED) {
      throw new BadUsage("--trace-ranks takes at most " + Recording.MOST_TRACED + " ranks");
    }
    return chosen;
  }

  private static IntStream range(String text) {
    Matcher ends = RANGE.matcher(text.strip());
    int first = ends.matches() ? Integer.parseInt(ends.group(1)) : 0;
    int last =
        !ends.matches() ? -1 : ends.group(2) == null ? first : Integer.parseInt(ends.group(2));
    if (last < first) {
      throw new BadUsage(
          "--trace-ranks has '" + text + "'. Write ranks and rising ranges, such as 0,5,96-111");
    }
    return IntStream.rangeClosed(first, Math.min(last, first + Recording.MOST_TRACED));
  }

  Scenario applyTo(Scenario scenario) {
    Recording recording = recording();
    return recording.depth() == Recording.Depth.NONE
        ? scenario
        : scenario.recorded(recording.tracedRanks());
  }

  void write(List<Result> results) {
    write(
        results.stream().map(result -> ReportedJob.of(Internals.reportOf(result), "")).toList(),
        Optional.empty());
  }

  /** {@code ranking} is that of {@code compare}. */
  void write(List<ReportedJob> jobs, Optional<Ranking> ranking) {
    int most =
        jobs.stream()
            .flatMap(job -> job.totals().profile().kept().stream())
            .mapToInt(launch -> launch.placement().ranks())
            .max()
            .orElse(Integer.MAX_VALUE);
    Arrays.stream(recording().tracedRanks())
        .filter(rank -> rank >= most)
        .findFirst()
        .ifPresent(
            rank ->
                Terminal.complain(
                    "--trace-ranks has rank " + rank + ", but the last is " + (most - 1) + "."));
    if (report != null) {
      new OutputFile(OutputFile.Kind.REPORT, report).write(out -> Page.write(out, jobs, ranking));
      Terminal.say("Report: " + report);
    }
    if (trace != null) {
      new OutputFile(OutputFile.Kind.TRACE, trace).write(out -> TraceWriter.write(out, jobs));
      Terminal.say("Trace: " + trace);
    }
  }
}
