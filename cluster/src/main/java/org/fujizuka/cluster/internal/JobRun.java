package org.fujizuka.cluster.internal;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.pekko.actor.typed.Behavior;
import org.fujizuka.actors.LaunchPlan;
import org.fujizuka.actors.Layout;
import org.fujizuka.actors.Tally;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.config.Mca;
import org.fujizuka.config.Routes;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.Placement;
import org.fujizuka.mpi.internal.DeadlockReport;
import org.fujizuka.mpi.internal.Library;
import org.fujizuka.mpi.internal.RankOutput;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.Stuck;
import org.jspecify.annotations.Nullable;

/** A job while it runs: its launches, one after another, and their totals. */
public final class JobRun {
  /**
   * How one launch ended.
   *
   * @param exitStatus what {@code mpiexec} returns
   * @param message why it did not complete, or empty
   */
  public record Ending(Outcome outcome, long atPs, int exitStatus, String message) {}

  private final Engine engine;
  private final Job job;
  private final Parallelism parallelism;
  private final Routes routes;
  private final UnaryOperator<Behavior<Message>> wrapper;
  private final Totals totals;

  /**
   * Stopping actors takes seconds in a large job, so it is put off until their memory is needed.
   */
  private @Nullable Launch previous;

  public JobRun(Engine engine, Job job, Parallelism parallelism) {
    this(engine, job, parallelism, UnaryOperator.identity());
  }

  /** With a wrapper around the behaviour of every node, TNI and rank. */
  JobRun(
      Engine engine, Job job, Parallelism parallelism, UnaryOperator<Behavior<Message>> wrapper) {
    Library.prepareJvm();
    this.engine = engine;
    this.job = job;
    this.parallelism = parallelism;
    this.wrapper = wrapper;
    routes = new Routes(job.allocation().block());
    totals = new Totals(job.allocation().block().nodes());
  }

  /** What one {@code mpiexec} asks for. */
  public record Order(
      int ranks,
      Executable executable,
      Mca mca,
      Map<String, String> environment,
      RankOutput output) {}

  public Ending launch(long startPs, Order order, Progress progress) {
    stopPrevious();
    Parallelism chosen = parallelism.resolve(order.ranks());
    Layout layout = Layout.of(job.allocation().block(), chosen.partitions());
    Placement placement = job.rankMap().place(order.ranks());
    Library library =
        new Library(
            job,
            placement,
            routes,
            job.machine().mpi(),
            Library.Tuning.of(job.machine(), order.mca()),
            order.executable().main(),
            order.environment(),
            order.output());
    Launch launch =
        new Launch(
            new LaunchPlan(job, placement, routes, layout, startPs, library::process, wrapper),
            Math.min(chosen.threads(), layout.partitions()));
    Referee.Verdict verdict = launch.run(engine, order.executable().loader(), progress);
    previous = launch;
    totals.add(launch.tallies(), placement);
    return ending(verdict, launch, order.ranks());
  }

  private void stopPrevious() {
    if (previous != null) {
      previous.stop();
      previous = null;
    }
  }

  private Ending ending(Referee.Verdict verdict, Launch launch, int ranks) {
    List<Tally> tallies = launch.tallies();
    if (verdict == Referee.Verdict.ABORTED) {
      Tally.Failure first =
          tallies.stream()
              .map(Tally::failure)
              .filter(Objects::nonNull)
              .min(Tally.Failure.FIRST)
              .orElseThrow();
      return new Ending(
          Outcome.FAILED,
          first.heardPs(),
          first.exit().status(),
          "rank " + first.exit().rank() + " " + first.exit().cause() + ".");
    }
    long finishPs = tallies.stream().mapToLong(Tally::lastFinishPs).max().orElseThrow();
    boolean finished = tallies.stream().mapToInt(Tally::finishedRanks).sum() == ranks;
    if (finished && finishPs <= job.elapsePs()) {
      return new Ending(Outcome.COMPLETED, finishPs, 0, "");
    } else if (finished || verdict == Referee.Verdict.OUT_OF_TIME) {
      return overLimit();
    }
    List<Stuck> stuck = tallies.stream().flatMap(tally -> tally.stuck().stream()).toList();
    return new Ending(Outcome.DEADLOCK, launch.nowPs(), 1, DeadlockReport.of(stuck, ranks));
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
