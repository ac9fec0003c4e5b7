package org.fujizuka.cli;

import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import org.fujizuka.jobs.Allocation;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.JobFiles;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.Totals;
import org.fujizuka.tools.report.internal.ReportedJob;

/**
 * What is reported of a job.
 *
 * @param brokenOff whether the workers failed, so that the job has no true outcome
 * @param files present once the script has started
 * @param lastLaunch the output of the last {@code mpiexec}, if it started ranks
 * @param computeFactor present if a native program ran; 0 if its computation took no time
 */
record JobReport(
    String script,
    Findings findings,
    JobStatus outcome,
    boolean brokenOff,
    Times times,
    Optional<Job> job,
    Totals totals,
    Optional<JobFiles> files,
    Optional<RankFiles> lastLaunch,
    OptionalDouble computeFactor) {
  /** A job's time in the queue, with why it was last held, and its time on its nodes. */
  record Times(long waitedPs, String reason, long elapsedPs) {}

  static JobReport unrun(String script, Findings findings, JobStatus outcome, Optional<Job> job) {
    return new JobReport(
        script,
        findings,
        outcome,
        outcome == JobStatus.FAILED,
        new Times(0, "", 0),
        job,
        new Totals(0),
        Optional.empty(),
        Optional.empty(),
        OptionalDouble.empty());
  }

  Optional<Allocation> allocation() {
    return job.map(Job::allocation);
  }

  /** Whether too little has been measured on its machine to call its times more. */
  boolean isEstimate() {
    return job.filter(each -> !each.machine().caveat().isEmpty()).isPresent();
  }

  /** {@code note} follows its name. */
  ReportedJob subject(String note) {
    return new ReportedJob(
        files.map(each -> "Job " + each.id() + " (" + each.name() + ")").orElse(script) + note,
        status(),
        findings.entries(),
        job,
        times.waitedPs(),
        times.elapsedPs(),
        totals);
  }

  int exitStatus() {
    return switch (outcome) {
      case COMPLETED, DELETED -> 0;
      case REFUSED -> Main.REFUSED;
      case FAILED, DEADLOCK, ELAPSE_LIMIT, OUT_OF_MEMORY, NODE_FAILURE ->
          brokenOff ? Main.EMULATOR_FAILED : 1;
    };
  }

  /** The outcome as the result's {@code status} spells it. */
  String status() {
    return outcome.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
