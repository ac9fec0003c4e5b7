package org.fujizuka.tools.report.internal;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.fujizuka.config.units.Figures;
import org.fujizuka.protocol.profile.Place;
import org.fujizuka.protocol.profile.PlaceTime;
import org.fujizuka.runtime.result.CodeProfile;
import org.fujizuka.runtime.result.JobReport;

/** Says what a job's computation consists of, and where its threads are idle. */
final class CodeCauses {
  /** A place is serial if fewer threads than this are busy in it, on average. */
  private static final double ONE_THREAD = 1.5;

  /** A rank has threads if so many are busy somewhere. */
  private static final double THREADS = 1.9;

  private CodeCauses() {}

  static Stream<Cause> of(RecordedJob job) {
    return Stream.of(computation(job), serial(job.code()), waiting(job.code()))
        .flatMap(Optional::stream);
  }

  static String words(Place place) {
    return switch (place.kind()) {
      case LOOP -> "the loop at " + place.shortSource() + " in " + place.function();
      case FUNCTION ->
          "the function "
              + place.function()
              + (place.file().isEmpty() ? "" : " at " + place.shortSource());
      case LIBRARY -> "the library routine " + place.function();
      case WAITING_FOR_THREADS -> "waiting for threads";
    };
  }

  /** How the job's computation has got its time. */
  static String timing(JobReport report) {
    String declared = "Computation has the time that the program declares.";
    return report
        .compute()
        .map(
            choice ->
                switch (choice.mode()) {
                  case MODEL ->
                      "Computation was counted in the program, and timed by the model of the"
                          + " processor.";
                  case MEASURED ->
                      "Computation was measured on this host, and multiplied by "
                          + Figures.of(choice.factor())
                          + ".";
                  case NONE ->
                      "Under --compute none, computation takes no time unless the program declares"
                          + " it.";
                })
        .orElse(
            report.code().seconds() > 0
                ? "Computation was counted in the program, and timed by the model of the processor."
                : declared);
  }

  private static Optional<Cause> computation(RecordedJob job) {
    double seconds = job.report().timeShares().compute();
    double running = job.seconds() - job.report().timeShares().startUp();
    CodeProfile code = job.code();
    ToDoubleFunction<CodeProfile.Row> shares = code.shares();
    Optional<CodeProfile.Row> top =
        Stream.concat(code.loops().stream().limit(1), code.functions().stream().limit(1))
            .max(
                Comparator.comparingDouble(
                    row ->
                        shares.applyAsDouble(row)
                            * (row.place().kind() == Place.Kind.LOOP ? 2 : 1)));
    String text =
        "It takes "
            + Numbers.seconds(seconds)
            + ", "
            + Numbers.percent(Math.min(1, seconds / running))
            + " of the time after start-up. "
            + timing(job.report())
            + top.map(
                    row ->
                        " "
                            + Numbers.percent(shares.applyAsDouble(row))
                            + " of it is in "
                            + words(row.place())
                            + limitOf(row)
                            + ".")
                .orElse("");
    return Optional.of(
            Cause.at(
                Cause.Kind.COMPUTATION,
                "Computation",
                top.map(row -> row.place().shortSource()).orElse(""),
                text,
                seconds))
        .filter(_ -> seconds > 0);
  }

  private static String limitOf(CodeProfile.Row row) {
    if (row.place().kind() != Place.Kind.LOOP) {
      return "";
    }
    return ", which "
        + (row.place().lanes() > 1 ? "has " + row.vectorisation() : "is scalar")
        + " and is limited by "
        + row.limit().words()
        + (row.limit() == PlaceTime.Limit.RING
            ? ": all its threads draw on the memory of one CMG"
            : "");
  }

  private static double threadsIn(CodeProfile.Row row) {
    return row.timing().work().coreSeconds()
        / Math.max(Double.MIN_NORMAL, row.timing().rankSeconds());
  }

  /** The loops that one thread runs, in a program that has threads for others. */
  private static Optional<Cause> serial(CodeProfile code) {
    double threads = code.loops().stream().mapToDouble(CodeCauses::threadsIn).max().orElse(1);
    List<CodeProfile.Row> serial =
        code.loops().stream().filter(row -> threadsIn(row) < ONE_THREAD).toList();
    double seconds =
        Math.min(code.seconds(), serial.stream().mapToDouble(row -> row.timing().seconds()).sum());
    return serial.stream()
        .findFirst()
        .filter(_ -> threads >= THREADS)
        .map(
            top ->
                Cause.at(
                    Cause.Kind.SERIAL_REGION,
                    "A serial region: one thread computes while the others wait",
                    top.place().shortSource(),
                    "Loops on one of a rank's "
                        + Math.round(threads)
                        + " threads take "
                        + Numbers.seconds(seconds)
                        + ", "
                        + Numbers.percent(seconds / code.seconds())
                        + " of the computation. The longest is "
                        + words(top.place())
                        + ", with "
                        + Numbers.seconds(top.timing().seconds())
                        + ".",
                    seconds * (1 - 1 / threads)));
  }

  private static Optional<Cause> waiting(CodeProfile code) {
    ToDoubleFunction<CodeProfile.Row> shares = code.shares();
    // Threads in other CMGs are slow through no fault of how the work is shared out.
    double part =
        code.waitingShare()
            - code.loops().stream()
                .filter(row -> row.limit() == PlaceTime.Limit.RING)
                .mapToDouble(shares)
                .sum();
    String uneven =
        code.loops().stream()
            .filter(row -> row.excessSeconds() > part * code.seconds() / 4)
            .max(Comparator.comparingDouble(CodeProfile.Row::excessSeconds))
            .map(row -> row.place().shortSource())
            .orElse("");
    return Optional.of(
            Cause.at(
                Cause.Kind.THREAD_WAITING,
                "Threads wait for each other",
                uneven,
                "The main thread spends "
                    + Numbers.percent(code.waitingShare())
                    + " of the computation on starting threads and waiting for them.",
                part * code.seconds()))
        .filter(_ -> part > 0);
  }
}
