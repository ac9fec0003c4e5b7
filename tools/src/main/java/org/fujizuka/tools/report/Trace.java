package org.fujizuka.tools.report;

import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.tools.report.internal.ReportedJob;
import org.fujizuka.tools.report.internal.TraceWriter;

/**
 * The file of {@code fujizuka run --trace}, in the Trace Event Format that Perfetto reads. It has a
 * process for each launch, and a thread for each rank that {@link Scenario#recorded} traces.
 */
public final class Trace {
  private Trace() {}

  /**
   * Writes the trace of some results. It replaces no file but an earlier trace.
   *
   * @throws IllegalArgumentException if there is no result, a job ran without {@link
   *     Scenario#recorded}, or that file cannot be written
   */
  public static void write(Path file, List<Result> results) {
    TraceWriter.write(file, ReportedJob.of(results));
  }

  /** The highest rank that could have been traced; empty if no launch has been recorded. */
  public static OptionalInt lastRank(List<Result> results) {
    return results.stream()
        .flatMap(result -> Internals.reportOf(result).totals().profile().kept().stream())
        .mapToInt(launch -> launch.placement().ranks() - 1)
        .max();
  }
}
