package org.fujizuka.tools.report.internal;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.fujizuka.config.units.Figures;
import org.fujizuka.jobs.Job;
import org.fujizuka.protocol.profile.Place;
import org.fujizuka.runtime.result.CodeProfile;
import org.fujizuka.runtime.result.Timing;
import org.fujizuka.runtime.submission.TimeFactors;

/** Writes the sections on a job's functions, loops, regions and energy. */
final class UsageSections {
  private static final int MOST_ROWS = 20;
  private static final int MOST_REGIONS = 100;
  private static final List<String> TIMING =
      List.of("mean", "slowest", "on rank", "GFLOP/s", "GB/s");

  private UsageSections() {}

  static Section functions(RecordedJob job) {
    CodeProfile code = job.code();
    Section section =
        new Section("Time by function")
            .table(
                cells(Stream.of("function", "source", "share"), TIMING, "core time"),
                code.functions().stream()
                    .limit(MOST_ROWS)
                    .map(
                        row ->
                            cells(
                                Stream.of(
                                    row.place().function(),
                                    sourceOf(row.place()),
                                    share(row, code)),
                                timing(row.timing()),
                                Numbers.seconds(row.timing().work().coreSeconds())))
                    .toList());
    if (!code.functions().isEmpty()) {
      section.note(
          "A time is the main thread's, without the functions that it calls, and a share is of all"
              + " computation. The rates are one rank's, with all its threads. The core time is"
              + " that of all threads and ranks.");
    }
    if (!code.factors().isEmpty()) {
      section.text(
          "The times are calibrated with the factors "
              + String.join(", ", new TimeFactors(code.factors()).words())
              + ".");
    }
    if (!code.uncounted().isEmpty()) {
      section
          .heading("Code that the wrappers did not build")
          .text(
              "It is left out of the job's time. By this host's clock, it would be about "
                  + Numbers.percent(code.uncountedShare())
                  + " of all computation.")
          .table(
              List.of("file", "estimate"),
              code.uncounted().entrySet().stream()
                  .limit(MOST_ROWS)
                  .map(each -> List.of(each.getKey(), Numbers.seconds(each.getValue())))
                  .toList());
    }
    return section;
  }

  private static String sourceOf(Place place) {
    return switch (place.kind()) {
      case FUNCTION, LOOP -> place.source();
      case LIBRARY -> "a library";
      case WAITING_FOR_THREADS -> "";
    };
  }

  static Section loops(RecordedJob job) {
    return new Section("Loops")
        .table(
            cells(Stream.of("loop", "function", "share", "vectors"), TIMING, "limited by"),
            job.code().loops().stream()
                .limit(MOST_ROWS)
                .map(
                    row ->
                        cells(
                            Stream.of(
                                row.place().source(),
                                row.place().function(),
                                share(row, job.code()),
                                row.vectorisation()),
                            timing(row.timing()),
                            row.limit().words()))
                .toList());
  }

  static Section regions(RecordedJob job) {
    List<CodeProfile.Region> regions = job.code().regions();
    Section section =
        new Section("Regions")
            .table(
                cells(Stream.of("region"), TIMING, "calls"),
                regions.stream()
                    .limit(MOST_REGIONS)
                    .map(
                        region ->
                            cells(
                                Stream.of(region.name().toString()),
                                timing(region.timing()),
                                Figures.of(region.calls())))
                    .toList());
    return regions.isEmpty()
        ? section
        : section.note(
            "A region's time includes its communication, its I/O and the regions inside it. The"
                + " rates are one rank's.");
  }

  static Section energy(RecordedJob recorded) {
    Job job = recorded.job();
    double joules = recorded.joules();
    return new Section("Energy")
        .table(
            List.of("freq", "eco_state", "energy", "mean power", "of a node"),
            List.of(
                List.of(
                    "" + job.megahertz(),
                    "" + job.ecoState(),
                    Figures.joules(joules),
                    Figures.of(joules / recorded.seconds()) + " W",
                    Figures.of(joules / recorded.seconds() / job.allocation().allocated())
                        + " W")));
  }

  private static String share(CodeProfile.Row row, CodeProfile code) {
    return Numbers.percent(code.shares().applyAsDouble(row));
  }

  private static List<String> timing(Timing timing) {
    return List.of(
        Numbers.seconds(timing.seconds()),
        Numbers.seconds(timing.slowestSeconds()),
        "" + timing.slowestRank(),
        String.format(Locale.ROOT, "%.2f", timing.gigaflopsPerSecond()),
        String.format(Locale.ROOT, "%.2f", timing.gigabytesPerSecond()));
  }

  private static List<String> cells(Stream<String> first, List<String> timing, String last) {
    return Stream.of(first, timing.stream(), Stream.of(last)).flatMap(each -> each).toList();
  }
}
