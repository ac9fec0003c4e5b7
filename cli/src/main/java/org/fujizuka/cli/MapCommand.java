package org.fujizuka.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import org.fujizuka.cluster.Emulator;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.site.Site;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.files.Scratch;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.runtime.output.AtomicFile;
import org.fujizuka.runtime.output.BadUsage;
import org.fujizuka.runtime.output.OutputFile;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.submission.Variation;
import org.fujizuka.tools.map.ProposedPlacement;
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
final class MapCommand implements Callable<Integer> {
  /** The last digit that is shown. */
  private static final long LEAST_GAIN_PS = 1_000_000;

  private static final Recording PAIRS = new Recording(Recording.Depth.PAIRS, new int[] {0});
  private static final Recording LAUNCHES = new Recording(Recording.Depth.GROUPS, new int[] {0});

  @Option(
      names = "--output",
      paramLabel = "FILE",
      description =
          "The hostfile, which is written only if it gains. Default: the script's name and"
              + " .hostfile.")
  @Nullable Path output;

  @Mixin Trials trials = new Trials();

  @Override
  public Integer call() {
    String script = trials.prepare("map");
    Path file = output != null ? output : Path.of(Path.of(script).getFileName() + ".hostfile");
    new OutputFile(OutputFile.Kind.HOSTFILE, file).check(List.of(script));
    if (file.toString().matches("(?s).*[,\"\\p{Cc}].*")) {
      throw new BadUsage(
          "--mpi cannot name the file " + file + ". Give an --output with no comma or quote");
    } else if (trials.options().isEmpty()) {
      return Main.REFUSED;
    }
    try (Emulator emulator = trials.open()) {
      Terminal.reply("running the job as it is");
      JobReport before = trials.run(Variation.NONE, OptionalLong.empty(), PAIRS, emulator);
      if (before.outcome() != JobStatus.COMPLETED) {
        Terminal.complain(
            "the job's status is "
                + before.status()
                + ". Let it complete under 'fujizuka run' first.");
        return before.exitStatus();
      }
      return improve(before, file, emulator);
    }
  }

  private int improve(JobReport before, Path file, Emulator emulator) {
    Job job = before.job().orElseThrow();
    Terminal.reply("searching");
    ProposedPlacement proposal = ProposedPlacement.search(job, before.totals().profile().kept());
    if (job.allocation().mode() == Site.Mode.NONCONT) {
      Terminal.complain(
          "a noncont job gets other nodes each time, so only the choice of the ranks that share a"
              + " node carries over. Ask for :torus.");
    }
    Terminal.say(
        String.format(
            Locale.ROOT, "%-10s %12s %12s %12s", "placement", "hops/byte", "programs/s", "job/s"));
    show("as it is", proposal.hopsBefore(), before);
    if (!proposal.isShorter()) {
      Terminal.say("No placement with shorter ways was found. Nothing is written.");
      return 0;
    }
    Path draft = Scratch.watch(Path.of(".fujizuka-" + ProcessHandle.current().pid() + ".hostfile"));
    AtomicFile.write(draft, out -> out.write(proposal.hostfile()));
    JobReport after =
        trials.run(
            Variation.ofOptions(
                List.of("--mpi", proposal.parameters(draft)), ProposedPlacement.REPLACED_OPTIONS),
            OptionalLong.empty(),
            LAUNCHES,
            emulator);
    if (after.outcome() != JobStatus.COMPLETED) {
      Terminal.complain(
          "with the new placement the job's status is " + after.status() + ". Nothing is written.");
      return after.exitStatus();
    }
    if (after.totals().profile().launches() != before.totals().profile().launches()) {
      throw new BadInput(
          "the script made other launches the second time, so its two runs cannot be compared. Let"
              + " it start afresh on each run.");
    }
    show("found", proposal.hopsAfter(), after);
    conclude(before, after, proposal, file);
    return 0;
  }

  /**
   * The programs' time decides, since it grows with a real run's length and the start-up does not.
   */
  private static void conclude(
      JobReport before, JobReport after, ProposedPlacement proposal, Path file) {
    long gainPs = before.totals().programsPs() - after.totals().programsPs();
    if (gainPs < LEAST_GAIN_PS) {
      Terminal.say("Its ways are shorter, but the programs are no faster. Nothing is written.");
      return;
    }
    new OutputFile(OutputFile.Kind.HOSTFILE, file).write(out -> out.write(proposal.hostfile()));
    long lossPs = after.times().elapsedPs() - before.times().elapsedPs();
    if (lossPs > 0) {
      Terminal.say(
          String.format(
              Locale.ROOT,
              "The job as a whole is %.6f s slower, outside its programs. The map pays only in a"
                  + " longer run.",
              Picos.toSeconds(lossPs)));
    }
    Terminal.say(
        String.format(
            Locale.ROOT,
            "It saves %.6f s%s, %.1f %% of the programs' time. In place of any rank-map options,"
                + " write:%n#PJM --mpi \"%s\"",
            Picos.toSeconds(gainPs),
            after.isEstimate() ? " (an estimate)" : "",
            100.0 * gainPs / before.totals().programsPs(),
            proposal.parameters(file)));
  }

  private static void show(String title, double hops, JobReport report) {
    Terminal.say(
        String.format(
            Locale.ROOT,
            "%-10s %12.3f %12.6f %12.6f",
            title,
            hops,
            Picos.toSeconds(report.totals().programsPs()),
            Picos.toSeconds(report.times().elapsedPs())));
  }
}
