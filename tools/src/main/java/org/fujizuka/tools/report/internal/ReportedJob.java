package org.fujizuka.tools.report.internal;

import java.util.List;
import java.util.Optional;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.Totals;

/**
 * A job as the report and the trace see it.
 *
 * @param job absent if it was refused
 * @param beginPs when it began, on the machine's clock
 */
public record ReportedJob(
    String title,
    String status,
    List<Findings.Entry> findings,
    Optional<Job> job,
    long beginPs,
    long elapsedPs,
    Totals totals) {
  /** {@code note} follows the job's name. */
  public static ReportedJob of(JobReport report, String note) {
    return new ReportedJob(
        report
                .files()
                .map(each -> "Job " + each.id() + " (" + each.name() + ")")
                .orElse(report.script())
            + note,
        report.status(),
        report.findings().entries(),
        report.job(),
        report.times().waitedPs(),
        report.times().elapsedPs(),
        report.totals());
  }

  /** Empty if the job never ran. */
  Optional<RecordedJob> recorded() {
    return job.filter(_ -> elapsedPs > 0)
        .map(ran -> new RecordedJob(ran, status, elapsedPs, totals));
  }
}
