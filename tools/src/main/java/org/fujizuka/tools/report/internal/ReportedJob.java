package org.fujizuka.tools.report.internal;

import java.util.List;
import java.util.Optional;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.Result;
import org.fujizuka.runtime.batch.Batch;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.LaunchProfile;
import org.fujizuka.tools.search.Advice;
import org.fujizuka.tools.search.LaunchTrials;

/**
 * A job under its title in the report and the trace. It may have been refused. {@code advice} is
 * empty where none was sought.
 */
public record ReportedJob(String title, JobReport report, Optional<Advice> advice) {
  /** {@code note} follows the job's name in its title. */
  public static ReportedJob of(Result result, String note) {
    JobReport report = Internals.reportOf(result);
    String name =
        report
            .files()
            .map(each -> "Job " + each.id() + " (" + each.name() + ")")
            .orElse(report.script());
    return new ReportedJob(name + note, report, Optional.empty());
  }

  /**
   * The job with the advice of its trials. A program that Java code has given is never run again.
   */
  public ReportedJob tried(Runnable onTrials) {
    return report.files().isEmpty() ? this : advised(LaunchTrials.adviceOn(report, onTrials));
  }

  public ReportedJob advised(Advice tried) {
    return new ReportedJob(title, report, Optional.of(tried));
  }

  public static List<ReportedJob> of(List<Result> results) {
    return results.stream().map(result -> of(result, "")).toList();
  }

  /** Looks only at the first jobs, since one run records no more than those. */
  public static void requireRecorded(List<ReportedJob> jobs) {
    if (jobs.isEmpty()) {
      throw new IllegalArgumentException("give at least one result to show");
    }
    for (ReportedJob job : jobs.subList(0, Math.min(jobs.size(), Batch.MOST_RECORDED_JOBS))) {
      if (job.report.totals().programsPs() > 0 && !job.report.totals().profile().isRecorded()) {
        throw new IllegalArgumentException(
            job.title + " was not recorded. Run it from a scenario with recorded().");
      }
    }
  }

  List<LaunchProfile> launches() {
    return report.totals().profile().kept();
  }

  /** Empty if the job never ran. */
  Optional<RecordedJob> recorded() {
    return report
        .job()
        .filter(_ -> report.times().elapsedPs() > 0)
        .map(job -> new RecordedJob(job, report, advice));
  }
}
