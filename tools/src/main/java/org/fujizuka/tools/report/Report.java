package org.fujizuka.tools.report;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.tools.report.internal.Page;
import org.fujizuka.tools.report.internal.ReportedJob;

/**
 * The page of {@code fujizuka run --report}, which shows where jobs spent their time and what to
 * try. It is one file, and needs no network.
 *
 * {@snippet :
 * Result result = Scenario.defaults().recorded().runScript(Path.of("job.sh"));
 * Report.write(Path.of("job.html"), List.of(result));
 * }
 */
public final class Report {
  private Report() {}

  /**
   * Writes the page for the first 16 of some results. It replaces no file but an earlier report.
   *
   * @throws IllegalArgumentException if there is no result, a job ran without {@link
   *     Scenario#recorded}, or that file cannot be written
   */
  public static void write(Path file, List<Result> results) {
    Page.write(file, ReportedJob.of(results), Optional.empty());
  }
}
