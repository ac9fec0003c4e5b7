package org.fujizuka.cluster.internal;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.fujizuka.cluster.ClusterException;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.internal.JobRun.Ending;
import org.fujizuka.cluster.internal.JobRun.Order;
import org.fujizuka.config.BadInput;
import org.fujizuka.jobs.Job;
import org.fujizuka.mpi.internal.DeadlockReport;
import org.fujizuka.mpi.internal.Warnings;
import org.fujizuka.protocol.LaunchResult;
import org.fujizuka.protocol.Stuck;

/** Runs a job's launches on its hosts, again if a worker is lost, and judges how each ended. */
final class Launcher {
  private final Hosts hosts;
  private final Job job;
  private final Ending limit;
  private final Consumer<String> warnings;

  Launcher(Hosts hosts, Job job, Ending limit, Consumer<String> warnings) {
    this.hosts = hosts;
    this.job = job;
    this.limit = limit;
    this.warnings = warnings;
  }

  void requireRoom(int ranks) {
    HeapBudget.require(job, ranks, hosts.heapBytes());
  }

  LaunchResult run(Stage stage, Order given, Progress progress) {
    Order order =
        new Order(
            given.ranks(),
            given.executable(),
            given.mca(),
            given.environment(),
            given.output(),
            new RememberedHorizon(given.horizon()));
    while (true) {
      try {
        return hosts.launch(stage, order, progress);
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

  /** Gives no ending if the script killed the launch. */
  Optional<Ending> ending(LaunchResult result, int ranks) {
    return switch (result.verdict()) {
      case KILLED -> Optional.empty();
      case ABORTED -> Optional.of(failure(result.parts()));
      case QUIET, OUT_OF_TIME -> Optional.of(unaborted(result, ranks));
    };
  }

  private static Ending failure(List<LaunchResult.Part> parts) {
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

  private Ending unaborted(LaunchResult result, int ranks) {
    List<LaunchResult.Part> parts = result.parts();
    long finishPs = parts.stream().mapToLong(LaunchResult.Part::lastFinishPs).max().orElseThrow();
    boolean finished = parts.stream().allMatch(part -> part.unfinished() == 0);
    if (finished && finishPs <= limit.atPs()) {
      // What ranks notice on the way to a failure is mostly its echo.
      Warnings.of(parts).forEach(warnings);
      return Ending.completed(finishPs);
    } else if (finished || result.verdict() == LaunchResult.Verdict.OUT_OF_TIME) {
      return limit;
    }
    List<Stuck> stuck = parts.stream().flatMap(part -> part.stuck().stream()).toList();
    return new Ending(Outcome.DEADLOCK, result.nowPs(), 1, DeadlockReport.of(stuck, ranks));
  }
}
