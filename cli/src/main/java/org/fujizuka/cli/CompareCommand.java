package org.fujizuka.cli;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.fujizuka.cli.compare.Axis;
import org.fujizuka.cli.compare.Variant;
import org.fujizuka.cluster.Emulator;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.allocation.Allocation;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.runtime.output.BadUsage;
import org.fujizuka.runtime.output.OutputFile;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.tools.compare.Ranking;
import org.fujizuka.tools.compare.RankingText;
import org.fujizuka.tools.report.internal.ReportedJob;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fujizuka compare}: runs the variants of a job, and ranks them. */
@Command(
    name = "compare",
    description = "Run the variants of a job, and rank them by time, node-hours and memory.",
    customSynopsis = "fujizuka compare [OPTIONS] [PJSUB OPTIONS] SCRIPT --vary NAME=VALUES...",
    sortOptions = false,
    footer = {
      "",
      "Examples:",
      "  fujizuka compare job.sh --vary node=4x6x16,8x6x8 --csv shapes.csv",
      "  fujizuka compare job.sh --vary mca.btl_tofu_eager_limit=-,128000",
      "  fujizuka compare job.sh --vary node=96:noncont,4x6x4:torus --seeds 5"
    })
final class CompareCommand implements Callable<Integer> {
  private static final int MOST_RUNS = 1_000;

  @Option(
      names = "--vary",
      paramLabel = "NAME=VALUE,...",
      description =
          "A parameter of -L, --mpi or --llio, mca.NAME, env.NAME or machine. The value - keeps the"
              + " script's. Of several, every combination runs.")
  List<String> varied = new ArrayList<>();

  @Option(
      names = "--seeds",
      paramLabel = "N",
      description =
          "Run each noncont variant on N placements, as on a busy machine, and give the range.")
  @Nullable Integer seeds;

  @Option(
      names = "--by",
      paramLabel = "time|node-hours|memory",
      description = "The order of the table. Default: time.")
  String order = "time";

  @Option(names = "--csv", paramLabel = "FILE", description = "Write the table as CSV.")
  @Nullable Path csv;

  @Mixin ReportOptions reporting = new ReportOptions();
  @Mixin Trials trials = new Trials();

  /** The first variant and the best so far, which the report shows whole. */
  private final SortedMap<Integer, ReportedJob> shown = new TreeMap<>();

  private int worstStatus;

  @Override
  public Integer call() {
    String script = trials.prepare("compare");
    Ranking.Measure measure = BadUsage.checked(() -> Ranking.Measure.named(order));
    Recording recording = reporting.recording();
    Optional<PjsubOptions> options = trials.options();
    if (options.isEmpty()) {
      return Main.REFUSED;
    }
    List<Axis> axes =
        BadUsage.checked(
            () -> Axis.parse(varied, options.get(), trials.spec().machineChoice()::load));
    double runs =
        axes.stream()
            .mapToDouble(axis -> axis.values().size())
            .reduce(seeds == null ? 1 : seeds, (product, each) -> product * each);
    if (runs < 1 || runs > MOST_RUNS || (axes.isEmpty() && seeds == null)) {
      throw new BadUsage("Give --vary or --seeds, for 1 to " + MOST_RUNS + " runs in all");
    }
    OutputFile.prepare(
        Stream.concat(OutputFile.Kind.TABLE.at(csv), reporting.files()), List.of(script));
    Ranking ranking = new Ranking(axes.stream().map(Axis::name).toList(), measure);
    try (Emulator emulator = trials.open()) {
      for (Variant variant : Variant.all(axes)) {
        add(variant, ranking, recording, emulator);
        if (worstStatus == Main.EMULATOR_FAILED) {
          return worstStatus;
        }
      }
    }
    RankingText.table(ranking).forEach(Terminal::say);
    OutputFile.Kind.TABLE
        .at(csv)
        .forEach(table -> table.write(out -> RankingText.writeCsv(out, ranking)));
    reporting.write(List.copyOf(shown.reversed().values()), Optional.of(ranking));
    return ranking.rows().getFirst().isCompleted() ? 0 : worstStatus;
  }

  private void add(Variant variant, Ranking ranking, Recording recording, Emulator emulator) {
    Terminal.reply("running " + variant.label());
    boolean scatters = seeds != null && trials.isScattered(variant.variation());
    if (seeds != null && !scatters) {
      Terminal.reply("  once, since only a noncont job is scattered");
    }
    JobReport first =
        trials.run(
            variant.variation(),
            scatters ? OptionalLong.of(1) : OptionalLong.empty(),
            recording,
            emulator);
    List<Ranking.Run> runs = new ArrayList<>(List.of(runOf(first)));
    for (int seed = 2; scatters && seed <= requireNonNull(seeds); seed++) {
      runs.add(
          runOf(trials.run(variant.variation(), OptionalLong.of(seed), Recording.OFF, emulator)));
    }
    Ranking.Row row = ranking.add(variant.values(), runs);
    if (shown.isEmpty() || ranking.rows().getFirst().equals(row)) {
      shown.put(Math.min(1, shown.size()), ReportedJob.of(first, ": " + variant.label()));
    }
  }

  private Ranking.Run runOf(JobReport report) {
    worstStatus = Math.max(worstStatus, report.exitStatus());
    return new Ranking.Run(
        report.files().map(files -> files.id().toString()).orElse("-"),
        report.status(),
        Picos.toSeconds(report.times().elapsedPs()),
        Picos.toSeconds(report.totals().programsPs()),
        report.allocation().map(Allocation::allocated).orElse(0),
        report.totals().peakBytes(),
        report.isEstimate(),
        report.findings().entries().size());
  }
}
