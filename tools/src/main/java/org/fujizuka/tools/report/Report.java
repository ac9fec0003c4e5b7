package org.fujizuka.tools.report;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.fujizuka.cluster.Result;
import org.fujizuka.runtime.result.JsonResult;
import org.fujizuka.tools.internal.Refusals;
import org.fujizuka.tools.report.internal.Markdown;
import org.fujizuka.tools.report.internal.Page;
import org.fujizuka.tools.report.internal.PageData;
import org.fujizuka.tools.report.internal.ReportedJob;
import org.fujizuka.tools.search.Advice;

/**
 * The report of {@code fujizuka run --report}: why jobs took so long, and the changes that have
 * been tried on them. Each method that writes a file replaces none but an earlier one of its kind,
 * and throws {@link IllegalArgumentException} if it cannot write it.
 *
 * {@snippet :
 * Result result = Scenario.defaults().recorded().runScript(Path.of("job.sh"));
 * Report.write(Path.of("job.html"), List.of(result));
 * }
 */
public final class Report {
  private final List<ReportedJob> jobs;

  private Report(List<ReportedJob> jobs) {
    this.jobs = jobs;
  }

  /**
   * The report on the first 16 of some results. It tries its advice now, by replaying the launches
   * of a lone script in this JVM, which changes none of the job's files.
   *
   * @throws IllegalArgumentException if there is no result, or a job ran without {@link
   *     Scenario#recorded}
   */
  public static Report of(List<Result> results) {
    return of(results, () -> {});
  }

  /** The same. {@code onTrials} is called first if any trial is to come. */
  public static Report of(List<Result> results, Runnable onTrials) {
    List<ReportedJob> jobs = ReportedJob.of(results);
    ReportedJob.requireRecorded(jobs);
    return new Report(
        jobs.stream()
            .map(
                job ->
                    jobs.size() > 1
                        ? job.advised(Advice.untried("the run has several jobs"))
                        : job.tried(onTrials))
            .toList());
  }

  /** Writes the page of {@link #of} these results. */
  public static void write(Path file, List<Result> results) {
    of(results).writePage(file);
  }

  /** Writes the page, which is one file and needs no network. */
  public void writePage(Path file) {
    Page.write(file, jobs, Optional.empty());
  }

  /** Writes its text and its tables in Markdown, as {@code --summary} does. */
  public void writeSummary(Path file) {
    Markdown.write(file, jobs);
  }

  /** Writes the result of {@link Result#writeJson}, with all that the page shows. */
  public void writeJson(Path file) {
    Refusals.asIllegalArgument(
        () ->
            JsonResult.write(
                file,
                jobs.stream().map(ReportedJob::report).toList(),
                PageData.of(jobs)::writeFields));
  }
}
