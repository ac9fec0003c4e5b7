package org.fujizuka.cli.commands;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.fujizuka.cli.options.RepeatedJobOptions;
import org.fujizuka.cli.options.ReportOptions;
import org.fujizuka.cli.terminal.Terminal;
import org.fujizuka.cli.terminal.ToolListener;
import org.fujizuka.cluster.Submission;
import org.fujizuka.runtime.output.BadUsage;
import org.fujizuka.runtime.output.OutputFile;
import org.fujizuka.tools.compare.Compare;
import org.fujizuka.tools.compare.Comparison;
import org.fujizuka.tools.compare.Measure;
import org.fujizuka.tools.compare.Variant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fujizuka compare}: runs the variants of a job, and ranks them. */
@Command(
    name = "compare",
    description =
        "Run the variants of a job, and rank them by time, node-hours, memory and energy.",
    customSynopsis = "fujizuka compare [OPTIONS] [PJSUB OPTIONS] SCRIPT --vary NAME=VALUES...",
    sortOptions = false,
    footer = {
      "",
      "Examples:",
      "  fujizuka compare job.sh --vary node=4x6x16,8x6x8 --csv shapes.csv",
      "  fujizuka compare job.sh --vary mca.btl_tofu_eager_limit=-,128000",
      "  fujizuka compare job.sh --vary freq=2000,2200 --vary eco_state=0,1,2 --by energy",
      "  fujizuka compare job.sh --vary node=96:noncont,4x6x4:torus --seeds 5"
    })
public final class CompareCommand implements Callable<Integer> {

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
      paramLabel = "time|node-hours|memory|energy",
      description = "The order of the table. Default: time.")
  String order = "time";

  @Option(names = "--csv", paramLabel = "FILE", description = "Write the table as CSV.")
  @Nullable Path csv;

  @Mixin ReportOptions reporting = new ReportOptions();
  @Mixin RepeatedJobOptions job = new RepeatedJobOptions();

  private static final class Progress extends ToolListener implements Compare.Listener {
    @Override
    public void onVariant(Variant variant) {
      Terminal.reply("running " + variant);
    }

    @Override
    public void onNotScattered(Variant variant) {
      Terminal.reply("  once, since only a noncont job is scattered");
    }
  }

  @Override
  public Integer call() {
    Progress progress = new Progress();
    return progress.exitStatusOf(() -> compare(progress));
  }

  private int compare(Progress progress) {
    String script = job.script("compare");
    Submission submission = reporting.applyTo(job.scenario()).submitScript(Path.of(script));
    Compare compare = BadUsage.checked(() -> configured(Compare.of(submission).listener(progress)));
    // Mistakes must come out before the files of an earlier comparison are removed.
    var _ = BadUsage.checked(compare::variants);
    OutputFile.prepare(
        Stream.concat(OutputFile.Kind.TABLE.at(csv), reporting.files()), List.of(script));
    Comparison comparison = progress.onEmulator(submission, compare::run);
    comparison.table().forEach(Terminal::say);
    Optional.ofNullable(csv).ifPresent(comparison::writeCsv);
    reporting.write(comparison.results(), comparison::writeReport, comparison::writeTrace);
    return comparison.exitStatus();
  }

  private Compare configured(Compare plain) {
    Compare compare = plain.by(measure());
    for (String text : varied) {
      String[] parts = text.split("=", 2);
      if (parts.length < 2 || Arrays.stream(parts[1].split(",", -1)).anyMatch(String::isBlank)) {
        throw new BadUsage(
            "--vary is '" + text + "'. Write a name and its values, such as node=4x6x16,8x6x8");
      }
      compare = compare.vary(parts[0], parts[1].split(",", -1));
    }
    return seeds == null ? compare : compare.seeds(seeds);
  }

  private Measure measure() {
    return Arrays.stream(Measure.values())
        .filter(each -> each.word().equalsIgnoreCase(order))
        .findAny()
        .orElseThrow(
            () ->
                new BadUsage("--by is '" + order + "'. Write time, node-hours, memory or energy"));
  }
}
