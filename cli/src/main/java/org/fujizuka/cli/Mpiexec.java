package org.fujizuka.cli;

import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.fujizuka.cli.programs.Programs;
import org.fujizuka.cli.shell.Call;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.internal.Executable;
import org.fujizuka.cluster.internal.Horizon;
import org.fujizuka.cluster.internal.JobRun;
import org.fujizuka.config.BadInput;
import org.fujizuka.config.Mca;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.JobFiles;
import org.fujizuka.jobs.MpiexecLine;
import org.fujizuka.jobs.RankPath;
import org.jspecify.annotations.Nullable;

/** Carries out the script's calls of {@code mpiexec}. */
final class Mpiexec {
  /** Starts each finding about a call. */
  static final String PREFIX = "mpiexec: ";

  private static final int MANY_RANKS = 10_000;

  private final Job job;
  private final JobFiles files;
  private final JobRun run;
  private final Programs programs;
  private final Findings findings;
  private int calls;
  private volatile @Nullable RankFiles output;

  Mpiexec(Job job, JobFiles files, JobRun run, Path scratch, Findings findings) {
    this.job = job;
    this.files = files;
    this.run = run;
    this.findings = findings;
    programs = new Programs(files.directory(), scratch, findings);
  }

  /** Gives no ending if the script killed the launch. */
  Optional<JobRun.Ending> call(Call call, long nowPs, Horizon horizon) {
    calls++;
    output = null;
    try {
      MpiexecLine line = MpiexecLine.parse(call.arguments(), call.environment(), findings);
      int allowed = job.rankMap().processes();
      int ranks = line.ranks().orElse(allowed);
      if (ranks > allowed) {
        throw new BadInput(
            "[ERR.] PLE 0005 plexec The specified number of processes is too many. The job allows "
                + allowed
                + ": lower -n, or raise --mpi proc.");
      }
      try {
        run.requireRoom(ranks);
      } catch (BadInput tooBig) {
        return Optional.of(new JobRun.Ending(Outcome.REFUSED, nowPs, 1, tooBig.getMessage()));
      }
      return launch(line, ranks, call.directory(), nowPs, horizon);
    } catch (BadInput mistake) {
      return Optional.of(new JobRun.Ending(Outcome.FAILED, nowPs, 1, mistake.getMessage()));
    }
  }

  private Optional<JobRun.Ending> launch(
      MpiexecLine line, int ranks, Path directory, long nowPs, Horizon horizon) {
    Mca mca = job.machine().mca().with(line.mca(), findings::warn);
    Executable executable = programs.load(line.command(), directory, line.environment());
    RankPath stdout = new RankPath(directory, line.stdout(), files, calls);
    RankPath stderr = new RankPath(directory, line.stderr(), files, calls);
    if (ranks >= MANY_RANKS
        && (line.makesEmptyFiles()
            || isOneDirectory(stdout, ranks)
            || isOneDirectory(stderr, ranks))) {
      findings.warn(
          "empty output files, or one directory for those of "
              + ranks
              + " ranks, strain Fugaku's file system. Put %/1000r in the path, and leave"
              + " PLE_MPI_STD_EMPTYFILE off.");
    }
    RankFiles rankFiles = new RankFiles(stdout, stderr, ranks, line.makesEmptyFiles());
    output = rankFiles;
    Optional<JobRun.Ending> ending;
    try (ProgressLine bar = new ProgressLine()) {
      ending =
          run.start(
              nowPs,
              directory,
              new JobRun.Order(ranks, executable, mca, line.environment(), rankFiles, horizon),
              (seconds, messages) -> {
                bar.update(seconds, messages);
                rankFiles.flushRankZero();
              });
    }
    Optional<BadInput> lost = rankFiles.flush();
    return ending.map(
        end ->
            lost.isPresent() && end.outcome() == Outcome.COMPLETED
                ? new JobRun.Ending(Outcome.FAILED, end.atPs(), 1, lost.get().getMessage())
                : end);
  }

  private static boolean isOneDirectory(RankPath path, int ranks) {
    return Objects.equals(path.of(0).getParent(), path.of(ranks - 1).getParent());
  }

  /** The files of the latest launch. Safe to call from any thread. */
  Optional<RankFiles> output() {
    return Optional.ofNullable(output);
  }
}
