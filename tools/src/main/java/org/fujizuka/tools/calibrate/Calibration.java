package org.fujizuka.tools.calibrate;

import java.util.Map;
import java.util.TreeMap;
import org.fujizuka.cluster.Emulator;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.RunListener;
import org.fujizuka.cluster.Submission;
import org.fujizuka.runtime.result.CodeProfile;
import org.fujizuka.runtime.submission.JobSpec;
import org.fujizuka.runtime.submission.TimeFactors;
import org.fujizuka.tools.internal.Refusals;
import org.fujizuka.tools.internal.RepeatedRuns;

/**
 * Finds the time factors with which a job reproduces times that were measured on the real machine,
 * as {@code fujizuka run --calibrate} does. Immutable; each setting returns a new one.
 *
 * {@snippet :
 * Submission job = Scenario.defaults().submitScript(Path.of("job.sh"));
 * Calibrated found = Calibration.of(job).region("solver", 12.5).run();
 * Result larger = found.applyTo(Scenario.onNodes("96")).runScript(Path.of("job.sh"));
 * }
 */
public final class Calibration {
  private static final int MOST_RUNS = 6;

  private final Submission submission;
  private final Map<String, Double> measured;
  private final RunListener listener;

  private Calibration(Submission submission, Map<String, Double> measured, RunListener listener) {
    this.submission = submission;
    this.measured = measured;
    this.listener = listener;
  }

  /**
   * The job usually runs two or three times, and at most six. So it must not depend on what an
   * earlier run has left. The search starts from the job's own time factors.
   */
  public static Calibration of(Submission submission) {
    return new Calibration(submission, Map.of(), new RunListener() {});
  }

  /** The job's elapsed time, start-up included. */
  public Calibration wholeJob(double seconds) {
    return with(TimeFactors.REST, seconds);
  }

  /**
   * The time of the slowest rank in all calls of a region of {@code fapp_start}.
   *
   * @param region its name, or its name, a blank and its number
   */
  public Calibration region(String region, double seconds) {
    if (region.isEmpty()) {
      throw new IllegalArgumentException("name the region that took " + seconds + " s");
    }
    return with(region, seconds);
  }

  private Calibration with(String region, double seconds) {
    if (!(seconds > 0 && Double.isFinite(seconds))) {
      throw new IllegalArgumentException("a measured time is a number of seconds over 0");
    }
    Map<String, Double> more = new TreeMap<>(measured);
    if (more.put(region, seconds) != null) {
      throw new IllegalArgumentException(
          FactorSearch.title(region) + " has two measured times. Give one");
    }
    return new Calibration(submission, more, listener);
  }

  /** The listener gets each run's result, and each distinct finding once. */
  public Calibration listener(RunListener progress) {
    return new Calibration(submission, measured, progress);
  }

  /**
   * Runs the job until it reproduces every measured time within 0.5 %. If a run does not complete,
   * or the last still misses, the outcome says so.
   *
   * @throws IllegalArgumentException if no time is given, if the job has no such region, or if no
   *     factor can give a time
   */
  public Calibrated run() {
    try (Emulator emulator = Emulator.open(submission.scenario())) {
      return run(emulator);
    }
  }

  /** The same on an emulator that is open already, and stays so. */
  public Calibrated run(Emulator emulator) {
    if (measured.isEmpty()) {
      throw new IllegalArgumentException("give the measured time of a region or of the whole job");
    }
    var _ = Refusals.asIllegalArgument(() -> RepeatedRuns.requireSingleJob(submission, listener));
    JobSpec job = Internals.specOf(submission);
    RepeatedRuns runs = new RepeatedRuns(submission, emulator, listener);
    FactorSearch search = new FactorSearch(measured, job.timeFactors());
    for (int count = 1; ; count++) {
      Result result = runs.run(job.withTimeFactors(search.factors()));
      CodeProfile code = Internals.reportOf(result).code();
      boolean completed = result.outcome() == Outcome.COMPLETED;
      boolean reproduced = completed && search.isReproduced(result.seconds(), code);
      if (reproduced || !completed || count == MOST_RUNS) {
        return new Calibrated(result, search.factors(), count, reproduced);
      }
      search.improve(result.seconds(), code);
    }
  }
}
