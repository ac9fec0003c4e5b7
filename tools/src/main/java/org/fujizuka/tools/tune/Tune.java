package org.fujizuka.tools.tune;

import java.nio.file.Path;
import java.time.Duration;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.RunListener;
import org.fujizuka.cluster.Submission;
import org.fujizuka.runtime.submission.JobSpec;
import org.fujizuka.runtime.submission.Work;
import org.fujizuka.tools.internal.Refusals;
import org.fujizuka.tools.internal.RepeatedRuns;
import org.fujizuka.tools.search.LimitedRuns;

/**
 * Searches for the best settings of a job script, as {@code fujizuka tune} does: its shape, rank
 * map, MCA parameters, algorithms, LLIO options, frequency and eco state. Immutable; each setting
 * returns a new one.
 *
 * {@snippet :
 * Tuned tuned = Tune.of(Scenario.defaults().submitScript(Path.of("job.sh"))).run();
 * if (tuned.isBetter()) {
 *   tuned.writeScript(Path.of("tuned.sh"));
 * }
 * }
 */
public final class Tune {
  private static final Duration USUAL_BUDGET = Duration.ofMinutes(10);

  /** Is told of each run. It gets the findings of the job as it is, and of no trial. */
  public interface Listener extends RunListener {
    /** Comes before each run, with what it changes or what it is for. */
    default void onRun(String what) {}

    /** Comes after each trial, with its figure or with how it has failed. */
    default void onTried(String outcome) {}
  }

  private final Submission submission;
  private final Goal goal;
  private final Duration budget;
  private final Listener listener;

  private Tune(Submission submission, Goal goal, Duration budget, Listener listener) {
    this.submission = submission;
    this.goal = goal;
    this.budget = budget;
    this.listener = listener;
  }

  /**
   * The script runs many times, so it must not depend on what an earlier run has left.
   *
   * @throws IllegalArgumentException if the job is no script in a file
   */
  public static Tune of(Submission submission) {
    if (!(Internals.specOf(submission).work() instanceof Work.Script(String path))
        || path.equals(Work.Script.STANDARD_INPUT)) {
      throw new IllegalArgumentException("only a job script in a file can be tuned");
    }
    return new Tune(submission, Goal.TIME, USUAL_BUDGET, new Listener() {});
  }

  /** Tunes for this instead of for time. */
  public Tune goal(Goal other) {
    return new Tune(submission, other, budget, listener);
  }

  /**
   * The wall time of the whole search, which is 10 minutes unless set.
   *
   * @throws IllegalArgumentException if it is not positive
   */
  public Tune budget(Duration most) {
    if (!most.isPositive()) {
      throw new IllegalArgumentException("give a budget of more than 0 seconds");
    }
    return new Tune(submission, goal, most, listener);
  }

  /** The listener is called on the thread that calls {@code run}. */
  public Tune listener(Listener progress) {
    return new Tune(submission, goal, budget, progress);
  }

  /**
   * Says before a long search whether {@link Tuned#writeScript} would refuse a file.
   *
   * @throws IllegalArgumentException if it would, or as {@link #run} does for the job's options
   */
  public void checkOutput(Path file) {
    JobSpec job = Internals.specOf(submission);
    Refusals.asIllegalArgument(
        () ->
            Tuned.checkOutput(
                file,
                job.directory().resolve(job.work().name()),
                job.directory(),
                RepeatedRuns.requireSingleJob(submission, listener)));
  }

  /**
   * Runs the search. A job that PJM refuses or that fails gives a result, not an exception.
   *
   * @throws IllegalArgumentException if one run takes longer than the budget, or the unchanged
   *     script takes another time when it runs again. Also if the job's options cannot be read or
   *     ask for a bulk job, which the listener then gets as a refusal
   */
  public Tuned run() {
    return Refusals.asIllegalArgument(
        () -> {
          var _ = RepeatedRuns.requireSingleJob(submission, listener);
          try (LimitedRuns runs = new LimitedRuns(submission, listener)) {
            return new ScriptTrials(Internals.specOf(submission), runs, goal, budget, listener)
                .search();
          }
        });
  }
}
