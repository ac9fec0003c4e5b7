package org.fujizuka.tools.report;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.LaunchProfile;
import org.fujizuka.tools.internal.Refusals;
import org.fujizuka.tools.report.internal.ReportedJob;
import org.fujizuka.tools.report.internal.TraceWriter;
import org.fujizuka.tools.report.otf2.Archives;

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

  /**
   * Writes a directory with an OTF2 archive for each launch, which Vampir and Scalasca read. It
   * replaces no directory but an earlier one of these.
   *
   * @return the archives' anchor files
   * @throws IllegalArgumentException as {@link #write} does
   */
  public static List<Path> writeOtf2(Path directory, List<Result> results) {
    List<ReportedJob> jobs = ReportedJob.of(results);
    ReportedJob.requireRecorded(jobs);
    List<Archives.Named> launches = new ArrayList<>();
    for (int at = 0; at < jobs.size(); at++) {
      JobReport report = jobs.get(at).report();
      List<LaunchProfile> kept = report.totals().profile().kept();
      for (LaunchProfile launch : kept) {
        String name =
            "traces"
                + (jobs.size() > 1 ? "-job" + (at + 1) : "")
                + (kept.size() > 1 ? "-" + launch.number() : "");
        launches.add(new Archives.Named(name, launch, report.job().orElseThrow()));
      }
    }
    launches.removeIf(each -> each.launch().events().isEmpty());
    return Refusals.asIllegalArgument(() -> Archives.write(directory, launches));
  }

  /** What the OTF2 archives of these results lack, in a sentence for each kind of gap. */
  public static List<String> otf2Gaps(List<Result> results) {
    Stream<String> leftOut =
        results.stream()
            .map(result -> Internals.reportOf(result).totals().profile())
            .filter(profile -> profile.launches() > profile.kept().size())
            .map(
                profile ->
                    "of "
                        + profile.launches()
                        + " launches, only the last and the longest have an archive.");
    return Stream.concat(leftOut, launchesOf(results).flatMap(Archives::gapsOf))
        .distinct()
        .toList();
  }

  private static Stream<LaunchProfile> launchesOf(List<Result> results) {
    return results.stream()
        .flatMap(result -> Internals.reportOf(result).totals().profile().kept().stream());
  }

  /** The highest rank that could have been traced; empty if no launch has been recorded. */
  public static OptionalInt lastRank(List<Result> results) {
    return launchesOf(results).mapToInt(launch -> launch.placement().ranks() - 1).max();
  }
}
