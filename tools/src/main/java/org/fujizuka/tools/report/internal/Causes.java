package org.fujizuka.tools.report.internal;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.config.units.Picos;
import org.fujizuka.config.units.Sizes;
import org.fujizuka.protocol.recording.Leg;
import org.fujizuka.runtime.result.LaunchProfile;

/** Finds why a job has taken so long, from the critical paths of its longest launches. */
final class Causes {
  /** A smaller part of the programs' time is not worth naming. */
  private static final double NOTABLE = 0.05;

  /** From this part on, lost time comes before the computation that the job is there for. */
  private static final double SERIOUS = 0.1;

  /** A node is nearly full above this part of its memory, and a job nearly uses its nodes. */
  private static final double NEARLY = 0.8;

  private static final int MOST_NAMED = 5;

  private Causes() {}

  /** The most important first. */
  static List<Cause> of(RecordedJob job) {
    if (!job.hasRunFreely()) {
      return memory(job).toList();
    }
    double programs = Picos.toSeconds(job.totals().programsPs());
    double whole = job.launches().isEmpty() ? job.seconds() : programs;
    Stream<Cause> inTime =
        Stream.concat(inLaunches(job, programs), CodeCauses.of(job))
            .filter(cause -> cause.seconds() >= NOTABLE * whole)
            .sorted(
                Comparator.comparing(
                        (Cause cause) ->
                            !(cause.kind().isLoss() && cause.seconds() >= SERIOUS * whole))
                    .thenComparingDouble(cause -> -cause.seconds()))
            .limit(MOST_NAMED);
    return Stream.of(inTime, startUp(job), idleNodes(job), memory(job))
        .flatMap(some -> some)
        .toList();
  }

  /**
   * A cause that several launches have is told once, by its worst, and weighs as much as all. The
   * launches that are kept stand for the others.
   */
  private static Stream<Cause> inLaunches(RecordedJob job, double programs) {
    double weight = programs / job.launches().stream().mapToDouble(LaunchProfile::seconds).sum();
    Map<String, List<Cause>> byTitle =
        job.launches().stream()
            .filter(launch -> launch.seconds() > 0)
            .flatMap(
                launch ->
                    Stream.of(
                            BalanceCauses.of(launch, job),
                            MessageCauses.of(launch, job),
                            FileCauses.of(launch, job),
                            sleep(launch))
                        .flatMap(some -> some)
                        .filter(cause -> cause.seconds() > 0)
                        .map(
                            cause ->
                                job.launches().size() == 1
                                    ? cause
                                    : cause.adding(
                                        "The launch is " + Sections.nameOf(launch.source()))))
            .collect(Collectors.groupingBy(Cause::title, LinkedHashMap::new, Collectors.toList()));
    return byTitle.values().stream()
        .map(
            same ->
                Collections.max(same, Comparator.comparingDouble(Cause::seconds))
                    .taking(weight * same.stream().mapToDouble(Cause::seconds).sum()));
  }

  /** Such as {@code 1.20 s, 40 % of the launch}. */
  static String share(double seconds, LaunchProfile launch) {
    return Numbers.seconds(seconds)
        + ", "
        + Numbers.percent(Math.min(1, seconds / launch.seconds()))
        + " of the launch";
  }

  private static Stream<Cause> sleep(LaunchProfile launch) {
    double seconds = launch.path().seconds(Leg.Kind.IDLE);
    return Stream.of(
        Cause.at(
            Cause.Kind.SLEEP,
            "Ranks sleep",
            "",
            "Sleeps and waits for children take "
                + share(seconds, launch)
                + launch.path().parts().stream()
                    .filter(part -> part.kind() == Leg.Kind.IDLE)
                    .findFirst()
                    .map(top -> ", most of all in rank " + top.rank())
                    .orElse("")
                + ".",
            seconds));
  }

  private static Stream<Cause> startUp(RecordedJob job) {
    double seconds = job.report().timeShares().startUp();
    return Stream.of(
            Cause.at(
                Cause.Kind.START_UP,
                "Start-up",
                "",
                "Starting the processes and loading their programs takes "
                    + Numbers.seconds(seconds)
                    + ", "
                    + Numbers.percent(seconds / job.seconds())
                    + " of the job. That does not grow with a longer run.",
                seconds))
        .filter(_ -> seconds > 2 * SERIOUS * job.seconds());
  }

  private static Stream<Cause> idleNodes(RecordedJob job) {
    long used =
        job.launches().stream()
            .flatMapToInt(launch -> launch.placement().usedNodes())
            .distinct()
            .count();
    int charged = job.job().allocation().allocated();
    return Stream.of(
            Cause.at(
                Cause.Kind.IDLE_NODES,
                "Idle nodes",
                "",
                "The job is charged for " + charged + " nodes, and has ranks on " + used + ".",
                0))
        .filter(
            _ ->
                used > 0
                    && used < NEARLY * charged
                    && job.totals().profile().launches() == job.launches().size());
  }

  private static Stream<Cause> memory(RecordedJob job) {
    long limit = job.job().machine().processor().usableMemoryBytes();
    long peak = job.totals().peakBytes();
    return Stream.of(
            Cause.at(
                Cause.Kind.MEMORY,
                "Little memory is left",
                "",
                "The fullest node holds " + Sizes.text(peak) + " of " + Sizes.text(limit) + ".",
                0))
        .filter(_ -> peak > NEARLY * limit);
  }
}
