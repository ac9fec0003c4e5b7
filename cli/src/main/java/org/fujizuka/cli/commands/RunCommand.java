package org.fujizuka.cli.commands;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fujizuka.cli.options.ExportOptions;
import org.fujizuka.cli.options.HostOptions;
import org.fujizuka.cli.options.ReportOptions;
import org.fujizuka.cli.options.ScriptNames;
import org.fujizuka.cli.options.SiteOptions;
import org.fujizuka.cli.options.SubstitutionOptions;
import org.fujizuka.cli.terminal.BatchPrinter;
import org.fujizuka.cli.terminal.Summary;
import org.fujizuka.cli.terminal.Terminal;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.runtime.output.BadUsage;
import org.fujizuka.runtime.output.OutputFile;
import org.fujizuka.runtime.output.RecordFiles;
import org.fujizuka.runtime.spool.SpoolEntry;
import org.fujizuka.tools.report.Report;
import org.fujizuka.tools.report.Trace;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fujizuka run}: submits scripts, runs them on one machine and reports. */
@Command(
    name = "run",
    description =
        "Run job scripts, side by side on one machine. Their files go to the working directory.",
    customSynopsis = "fujizuka run [OPTIONS] [PJSUB OPTIONS] SCRIPT...",
    sortOptions = false,
    footer = {"", "Example: fujizuka run -L node=4x6x4:torus --mpi max-proc-per-node=4 job.sh"})
public final class RunCommand implements Callable<Integer> {

  @Option(names = "--json", paramLabel = "FILE", description = "Write the result as JSON.")
  @Nullable Path json;

  @Option(
      names = "--record",
      paramLabel = "FILE",
      description = "Write a native program's calls, for builtin:replay and --values-from.")
  @Nullable Path record;

  @Mixin ReportOptions reporting = new ReportOptions();
  @Mixin ExportOptions exports = new ExportOptions();
  @Mixin SiteOptions site = new SiteOptions();
  @Mixin SubstitutionOptions substitutions = new SubstitutionOptions();

  @Option(
      names = "--calibrate",
      paramLabel = "[REGION=]SECONDS",
      description =
          "Fit the model of computation to the time of a fapp region, or of the job, on the real"
              + " machine. The script runs two to six times.")
  List<String> measured = new ArrayList<>();

  @Option(
      names = "--scatter",
      paramLabel = "SEED",
      description = "Spread a noncont job's nodes as on a busy machine.")
  @Nullable Long scatter;

  @Option(
      names = "--neighbours",
      paramLabel = "LOAD",
      description =
          "The part of the time, from 0 to 1, in which other jobs use each link of a noncont job.")
  double neighbours;

  @Option(
      names = "--seed",
      paramLabel = "SEED",
      description = "Decides the system's noise and the neighbours' traffic. Default: 0.")
  long seed;

  @Option(
      names = "--repeat",
      paramLabel = "N",
      description =
          "Run N times, with the next seeds and with other nodes for a noncont job, and give the"
              + " spread.")
  @Nullable Integer repeat;

  @Option(
      names = "--fail-node",
      paramLabel = "NODE@SECONDS",
      description =
          "Take a node down at a virtual time. The job's own count from 0, and its idle ones"
              + " follow.")
  @Nullable String failNode;

  @Option(names = "--spooled", hidden = true)
  @Nullable Path spooled;

  @Mixin HostOptions hosts = new HostOptions();

  @Parameters(
      paramLabel = "PJSUB OPTIONS",
      description = "As for pjsub; they win over the script's #PJM lines.")
  List<String> words = new ArrayList<>();

  @Override
  public Integer call() {
    long startNanos = System.nanoTime();
    List<String> scripts = ScriptNames.take(words, "run");
    Scenario scenario = reporting.applyTo(scenario(), exports.tracedRanks());
    if (repeat != null && (!measured.isEmpty() || record != null)) {
      throw new BadUsage("--repeat goes with neither --calibrate nor --record. Do those first");
    }
    Optional<RepeatedRun> repetition =
        Optional.ofNullable(repeat).map(runs -> new RepeatedRun(scenario, scripts, runs));
    Optional<CalibratedRun> calibration =
        measured.isEmpty()
            ? Optional.empty()
            : Optional.of(new CalibratedRun(scenario, scripts, measured));
    OutputFile.prepare(
        Stream.of(OutputFile.Kind.RESULT.at(json), reporting.files(), exports.files())
            .flatMap(some -> some),
        scripts);
    if (calibration.isPresent()) {
      return calibration
          .get()
          .run(
              result -> {
                summarise(result, startNanos);
                write(List.of(result));
              });
    }
    if (repetition.isPresent()) {
      return repetition
          .get()
          .run(
              spread -> {
                summarise(spread.first(), startNanos);
                Optional.ofNullable(json).ifPresent(spread::writeJson);
                writeReports(List.of(spread.first()), reportOn(List.of(spread.first())));
              });
    }
    List<Result> results =
        new BatchPrinter(true, result -> summarise(result, startNanos))
            .run(scripts.stream().map(Path::of).map(scenario::submitScript).toList());
    write(results);
    return results.stream().mapToInt(Result::exitStatus).max().orElseThrow();
  }

  private static void summarise(Result result, long startNanos) {
    Summary.print(Internals.reportOf(result), Duration.ofNanos(System.nanoTime() - startNanos));
  }

  private void write(List<Result> results) {
    // The report's trials take time, and the result must not be lost if they are interrupted.
    Optional.ofNullable(json).ifPresent(file -> Result.writeJson(file, results));
    Optional<Report> report = reportOn(results);
    Optional.ofNullable(json).ifPresent(file -> report.ifPresent(whole -> whole.writeJson(file)));
    writeReports(results, report);
  }

  private Optional<Report> reportOn(List<Result> results) {
    return reporting.wantsPage() || exports.wantsSummary()
        ? Optional.of(Report.of(results, () -> Terminal.reply("Trying changes for the report")))
        : Optional.empty();
  }

  private void writeReports(List<Result> results, Optional<Report> report) {
    reporting.write(
        results, file -> report.orElseThrow().writePage(file), file -> Trace.write(file, results));
    exports.write(results, report);
  }

  private Scenario scenario() {
    Scenario seeded = BadUsage.checked(() -> Scenario.defaults().seed(seed).neighbours(neighbours));
    Scenario scenario =
        substitutions
            .applyTo(site.applyTo(hosts.applyTo(seeded)))
            .pjsub(words.toArray(String[]::new));
    scenario = record == null ? scenario : scenario.recordTo(RecordFiles.writable(record));
    scenario = scatter == null ? scenario : scenario.scatter(scatter);
    scenario = failNode == null ? scenario : withFailure(scenario, failNode);
    return spooled == null ? scenario : Internals.spooled(scenario, new SpoolEntry(spooled));
  }

  private static Scenario withFailure(Scenario scenario, String text) {
    Matcher parts = Pattern.compile("(\\d{1,9})@(\\d{1,9}(\\.\\d+)?)").matcher(text);
    if (!parts.matches()) {
      throw new BadUsage(
          "--fail-node is '" + text + "'. Write a node's number and a time, such as 3@12.5");
    }
    return scenario.failNode(Integer.parseInt(parts.group(1)), Double.parseDouble(parts.group(2)));
  }
}
