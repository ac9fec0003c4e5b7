package org.fujizuka.cluster;

import java.util.List;
import org.fujizuka.runtime.submission.JobSpec;

/** A {@link Scenario} with what it runs. It can be run any number of times, or given to a tool. */
public final class Submission {
  private final Scenario scenario;
  private final JobSpec spec;

  Submission(Scenario scenario, JobSpec spec) {
    this.scenario = scenario;
    this.spec = spec;
  }

  /** The script's path, or {@code mpiexec}, {@code builtin:NAME} or {@code program}. */
  public String name() {
    return spec.work().name();
  }

  public Scenario scenario() {
    return scenario;
  }

  /**
   * Runs it alone.
   *
   * @throws IllegalArgumentException if it is a bulk job, for which no one result can stand
   */
  public Result run() {
    if (spec.isBulk()) {
      throw new IllegalArgumentException(
          name()
              + " is a bulk job, which has a result for each part. Call runAll on its submission.");
    }
    return runAll().getFirst();
  }

  /** Runs it alone, and returns its result, or one for each part of a bulk job. */
  public List<Result> runAll() {
    return Scenario.runTogether(List.of(this));
  }

  JobSpec spec() {
    return spec;
  }
}
