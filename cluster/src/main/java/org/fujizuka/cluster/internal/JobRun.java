package org.fujizuka.cluster.internal;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.fujizuka.cluster.ClusterException;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.config.BadInput;
import org.fujizuka.config.Mca;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.Placement;
import org.fujizuka.mpi.internal.DeadlockReport;
import org.fujizuka.mpi.internal.RankOutput;
import org.fujizuka.mpi.internal.Warnings;
import org.fujizuka.protocol.LaunchResult;
import org.fujizuka.protocol.Stuck;

/** A job while it runs: its launches, one after another, and their totals. */
public final class JobRun {
  /**
   * How one launch ended.
   *
   * @param exitStatus what {@code mpiexec} returns
   * @param message why it did not complete, or empty
   */
  public record Ending(Outcome outcome, long atPs, int exitStatus, String message) {}

  /** What one {@code mpiexec} asks for. */
  public record Order(
      int ranks,
      Executable executable,
      Mca mca,
      Map<String, String> environment,
      RankOutput output,
      Horizon horizon) {}

  private final Hosts hosts;
  private final Job job;
  private final Totals totals;
  private final Consumer<String> warnings;

  public JobRun(Hosts hosts, Job job, Consumer<String> warnings) {
    this.warnings = warnings;
    this.hosts = hosts;
    this.job = job;
    totals = new Totals(job.allocation().block().nodes());
  }

  /** Refuses so many ranks if their actors cannot fit the hosts' heaps. */
  public void requireRoom(int ranks) {
    HeapBudget.require(job, ranks, hosts.heapBytes());
  }

  /** Gives no ending if the script killed the launch. */
  public Optional<Ending> launch(long startPs, Order given, Progress progress) {
    Order order =
        new Order(
            given.ranks(),
            given.executable(),
            given.mca(),
            given.environment(),
            given.output(),
            new RememberedHorizon(given.horizon()));
    Placement placement = job.rankMap().place(order.ranks());
    while (true) {
      try {
        LaunchResult result = hosts.launch(job.booking(), placement, startPs, order, progress);
        totals.add(result.parts(), placement);
        return result.verdict() == LaunchResult.Verdict.KILLED
            ? Optional.empty()
            : Optional.of(ending(result, order.ranks()));
      } catch (WorkerLost lost) {
        recover(lost, order);
      }
    }
  }

  private void recover(WorkerLost lost, Order order) {
    hosts.recover(lost);
    try {
      requireRoom(order.ranks());
    } catch (BadInput tooFew) {
      throw new ClusterException("too few workers remain: " + tooFew.getMessage());
    }
    order.output().discard();
  }

  private Ending ending(LaunchResult result, int ranks) {
    List<LaunchResult.Part> parts = result.parts();
    if (result.verdict() == LaunchResult.Verdict.ABORTED) {
      LaunchResult.Failure first =
          parts.stream()
              .map(LaunchResult.Part::failure)
              .filter(Objects::nonNull)
              .min(LaunchResult.Failure.FIRST)
              .orElseThrow();
      return new Ending(
          first.outOfMemory() ? Outcome.OUT_OF_MEMORY : Outcome.FAILED,
          first.heardPs(),
          first.status(),
          first.message());
    }
    long finishPs = parts.stream().mapToLong(LaunchResult.Part::lastFinishPs).max().orElseThrow();
    boolean finished = parts.stream().mapToInt(LaunchResult.Part::finishedRanks).sum() == ranks;
    if (finished && finishPs <= job.elapsePs()) {
      // What ranks notice on the way to a failure is mostly its echo.
      Warnings.of(parts).forEach(warnings);
      return new Ending(Outcome.COMPLETED, finishPs, 0, "");
    } else if (finished || result.verdict() == LaunchResult.Verdict.OUT_OF_TIME) {
      return overLimit();
    }
    List<Stuck> stuck = parts.stream().flatMap(part -> part.stuck().stream()).toList();
    return new Ending(Outcome.DEADLOCK, result.nowPs(), 1, DeadlockReport.of(stuck, ranks));
  }

  /** The ending of a job that is still running at its elapse limit. */
  public Ending overLimit() {
    return new Ending(
        Outcome.ELAPSE_LIMIT,
        job.elapsePs(),
        1,
        "the job was killed at its elapse limit of "
            + job.elapseSeconds()
            + " s (PJM CODE 11). Raise -L elapse.");
  }

  public Totals totals() {
    return totals;
  }
}
