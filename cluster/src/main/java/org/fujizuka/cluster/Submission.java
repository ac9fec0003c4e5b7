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

  /** Runs it alone. Of a bulk job's parts, it returns the first with the worst outcome. */
  public Result run() {
    return Scenario.runTogether(List.of(this)).stream()
        .reduce((one, other) -> other.exitStatus() > one.exitStatus() ? other : one)
        .orElseThrow();
  }

  JobSpec spec() {
    return spec;
  }
}
