package org.fujizuka.cluster;

import java.util.Optional;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.spool.SpoolEntry;
import org.fujizuka.runtime.submission.JobSpec;

/**
 * Lets Fujizuka's tools and its command line reach what is behind the API. It is not part of the
 * API, and may change.
 */
public final class Internals {
  private Internals() {}

  public static JobSpec specOf(Submission submission) {
    return submission.spec();
  }

  /** Another job on the same hosts. */
  public static Submission withSpec(Submission submission, JobSpec spec) {
    return new Submission(submission.scenario(), spec);
  }

  /** Keeps the jobs' states in the spool. */
  public static Scenario spooled(Scenario scenario, SpoolEntry entry) {
    return scenario.with(settings -> settings.spoolEntry = Optional.of(entry));
  }

  public static JobReport reportOf(Result result) {
    return result.report();
  }

  public static Finding findingOf(Findings.Entry entry) {
    return new Finding(entry);
  }
}
