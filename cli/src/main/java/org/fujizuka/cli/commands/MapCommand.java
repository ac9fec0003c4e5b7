package org.fujizuka.cli.commands;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.fujizuka.cli.options.RepeatedJobOptions;
import org.fujizuka.cli.terminal.Terminal;
import org.fujizuka.cli.terminal.ToolListener;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Submission;
import org.fujizuka.runtime.output.BadUsage;
import org.fujizuka.runtime.output.OutputFile;
import org.fujizuka.tools.map.RankMapResult;
import org.fujizuka.tools.map.RankMapSearch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fujizuka map}: finds a better placement of a job's ranks, and runs it to see. */
@Command(
    name = "map",
    description =
        "Record who talks to whom, search for a better placement, run it, and write it as a"
            + " rank-map-hostfile.",
    customSynopsis = "fujizuka map [OPTIONS] [PJSUB OPTIONS] SCRIPT",
    sortOptions = false,
    footer = {"", "Example: fujizuka map --output ranks.txt job.sh"})
public final class MapCommand implements Callable<Integer> {
  @Option(
      names = "--output",
      paramLabel = "FILE",
      description =
          "The hostfile, which is written only if it gains. Default: the script's name and"
              + " .hostfile.")
  @Nullable Path output;

  @Mixin RepeatedJobOptions job = new RepeatedJobOptions();

  private static final class Progress extends ToolListener implements RankMapSearch.Listener {
    @Override
    public void onFirstRun() {
      Terminal.reply("running the job as it is");
    }

    @Override
    public void onSearch() {
      Terminal.reply("searching");
    }

    @Override
    public void onSearchEnd(Result before, double hopsBefore, boolean noncont) {
      if (noncont) {
        Terminal.complain(
            "a noncont job gets other nodes each time, so only the choice of the ranks that share a"
                + " node carries over. Ask for :torus.");
      }
      Terminal.say(
          String.format(
              Locale.ROOT,
              "%-10s %12s %12s %12s",
              "placement",
              "hops/byte",
              "programs/s",
              "job/s"));
      printRow("as it is", hopsBefore, before);
    }

    @Override
    public void onWorkersFailed(int run) {
      complainOfFailure(run == 1, Outcome.FAILED);
    }
  }

  @Override
  public Integer call() {
    String script = job.script("map");
    Submission submission = job.scenario().submitScript(Path.of(script));
    Path file = output != null ? output : Path.of(Path.of(script).getFileName() + ".hostfile");
    new OutputFile(OutputFile.Kind.HOSTFILE, file).check(List.of(script));
    if (file.toString().matches("(?s).*[,\"\\p{Cc}].*")) {
      throw new BadUsage(
          "--mpi cannot name the file " + file + ". Give an --output with no comma or quote");
    }
    Progress progress = new Progress();
    RankMapSearch search = RankMapSearch.of(submission).listener(progress);
    return progress.exitStatusOf(
        () -> conclude(progress.onEmulator(submission, search::run), file));
  }

  private static int conclude(RankMapResult map, Path file) {
    Result last = map.after().orElse(map.before());
    switch (map.conclusion()) {
      case FAILED_BEFORE, FAILED_AFTER -> complainOfFailure(map.after().isEmpty(), last.outcome());
      case NOT_SHORTER ->
          Terminal.say("No placement with shorter ways was found. Nothing is written.");
      case NOT_FASTER -> {
        printRow("found", map.hopsAfter(), last);
        Terminal.say("Its ways are shorter, but the programs are no faster. Nothing is written.");
      }
      case FASTER -> {
        printRow("found", map.hopsAfter(), last);
        map.writeHostfile(file);
        printGain(map, last, file);
      }
    }
    return last.exitStatus();
  }

  private static void complainOfFailure(boolean firstRun, Outcome outcome) {
    String status = outcome.name().toLowerCase(Locale.ROOT).replace('_', '-');
    Terminal.complain(
        firstRun
            ? "the job's status is " + status + ". Let it complete under 'fujizuka run' first."
            : "with the new placement the job's status is " + status + ". Nothing is written.");
  }

  private static void printGain(RankMapResult map, Result after, Path file) {
    double lossSeconds = after.seconds() - map.before().seconds();
    if (lossSeconds > 0) {
      Terminal.say(
          String.format(
              Locale.ROOT,
              "The job as a whole is %.6f s slower, outside its programs. The map pays only in a"
                  + " longer run.",
              lossSeconds));
    }
    Terminal.say(
        String.format(
            Locale.ROOT,
            "It saves %.6f s%s, %.1f %% of the programs' time. In place of any rank-map options,"
                + " write:%n#PJM --mpi \"%s\"",
            map.savedSeconds(),
            after.isEstimate() ? " (an estimate)" : "",
            100 * map.savedSeconds() / map.before().programSeconds(),
            map.mpiParameters(file)));
  }

  private static void printRow(String title, double hops, Result result) {
    Terminal.say(
        String.format(
            Locale.ROOT,
            "%-10s %12.3f %12.6f %12.6f",
            title,
            hops,
            result.programSeconds(),
            result.seconds()));
  }
}
