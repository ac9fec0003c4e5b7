package org.fujizuka.cli.options;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.cli.terminal.Terminal;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.runtime.output.BadUsage;
import org.fujizuka.runtime.output.OutputFile;
import org.fujizuka.tools.report.Trace;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that ask where a job's time went. */
public final class ReportOptions {
  private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "Write a page that shows why it took so long, and what to try.")
  @Nullable Path report;

  @Option(
      names = "--trace",
      paramLabel = "FILE.json",
      description = "Write the ranks' timeline for Perfetto.")
  @Nullable Path trace;

  @Option(
      names = "--trace-ranks",
      paramLabel = "LIST",
      description =
          "The ranks with exact timelines, such as 0,5,96-111. Default: 16, spread evenly.")
  @Nullable String ranks;

  public Stream<OutputFile> files() {
    return Stream.concat(OutputFile.Kind.REPORT.at(report), OutputFile.Kind.TRACE.at(trace));
  }

  /** Makes the scenario record its jobs, if one of the files is wanted. */
  public Scenario applyTo(Scenario scenario) {
    return applyTo(scenario, Optional.empty());
  }

  /**
   * {@code ofOthers} is present if another option needs a record, with the ranks that it traces.
   */
  public Scenario applyTo(Scenario scenario, Optional<int[]> ofOthers) {
    boolean wanted = report != null || trace != null || ofOthers.isPresent();
    if (ranks != null && !wanted) {
      throw new BadUsage(
          "--trace-ranks goes with --report, --trace or another option that records the job");
    }
    return wanted
        ? scenario.recorded(ofOthers.filter(_ -> ranks == null).orElse(tracedRanks()))
        : scenario;
  }

  public boolean wantsPage() {
    return report != null;
  }

  private int[] tracedRanks() {
    return ranks == null ? new int[0] : parse(ranks);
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

  /** {@code results} are those that the two files show. */
  public void write(List<Result> results, Consumer<Path> writeReport, Consumer<Path> writeTrace) {
    int last = Trace.lastRank(results).orElse(Integer.MAX_VALUE);
    Arrays.stream(tracedRanks())
        .filter(rank -> rank > last)
        .findFirst()
        .ifPresent(
            rank ->
                Terminal.complain(
                    "--trace-ranks has rank " + rank + ", but the last is " + last + "."));
    if (report != null) {
      writeReport.accept(report);
      Terminal.say("Report: " + report);
    }
    if (trace != null) {
      writeTrace.accept(trace);
      Terminal.say("Trace: " + trace);
    }
  }
}
