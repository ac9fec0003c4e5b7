package org.fujizuka.tools.repeat;

import java.nio.file.Path;
import java.util.List;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.Result;
import org.fujizuka.runtime.result.JsonResult;
import org.fujizuka.runtime.result.Repeats;
import org.fujizuka.tools.internal.Refusals;
import org.fujizuka.tools.report.internal.PageData;
import org.fujizuka.tools.report.internal.ReportedJob;

/** What came of a {@link Repetition}. Its times are NaN if no run completed. */
public final class Spread {
  private final Result first;
  private final Repeats repeats;

  Spread(Result first, Repeats repeats) {
    this.first = first;
    this.repeats = repeats;
  }

  /** The run with the job's own seed and placement. */
  public Result first() {
    return first;
  }

  /** Each run's time, in their order. */
  public List<Double> seconds() {
    return repeats.runs().stream().map(Repeats.Run::seconds).toList();
  }

  /** How many of the runs completed. Only those count in the least, the median and the most. */
  public int completed() {
    return repeats.completedSeconds().length;
  }

  public double leastSeconds() {
    return repeats.quantile(0);
  }

  public double medianSeconds() {
    return repeats.quantile(0.5);
  }

  public double mostSeconds() {
    return repeats.quantile(1);
  }

  /** The worst of the runs' statuses. */
  public int exitStatus() {
    return repeats.runs().stream().mapToInt(Repeats.Run::exitStatus).max().orElseThrow();
  }

  /**
   * Writes the first run's result, with the field {@code repeat}.
   *
   * @throws IllegalArgumentException if the file cannot be written, or is no earlier result
   */
  public void writeJson(Path file) {
    JsonResult.More report =
        Internals.reportOf(first).totals().profile().isRecorded()
            ? PageData.of(List.of(ReportedJob.of(first, "").tried(() -> {})))::writeFields
            : JsonResult.More.NOTHING;
    Refusals.asIllegalArgument(
        () -> JsonResult.write(file, Internals.reportOf(first), repeats, report));
  }
}
