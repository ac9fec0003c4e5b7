package org.fujizuka.tools.report.internal;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.config.units.Picos;
import org.fujizuka.protocol.profile.Place;
import org.fujizuka.protocol.recording.Leg;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.runtime.result.LaunchPath;
import org.fujizuka.runtime.result.LaunchProfile;

/** Finds the computation that some ranks do while others wait. */
final class BalanceCauses {
  /** Work is one rank's alone if all ranks together do less than so many times as much of it. */
  private static final double ALONE = 1.5;

  /** Some work of one rank: its seconds there, and those of all ranks. */
  private record Excess(String source, String words, double own, double all) {
    double over(int ranks) {
      return own - all / ranks;
    }
  }

  private BalanceCauses() {}

  static Stream<Cause> of(LaunchProfile launch, RecordedJob job) {
    int ranks = launch.placement().ranks();
    double lost = launch.path().gains().perfectBalance();
    List<LaunchPath.Part> computing =
        launch.path().parts().stream().filter(part -> part.kind() == Leg.Kind.COMPUTATION).toList();
    if (lost == 0 || ranks == 1 || computing.isEmpty()) {
      return Stream.empty();
    }
    LaunchPath.AtCall call =
        Collections.max(
            launch.path().calls(),
            Comparator.comparingDouble(each -> onPath(computing, each) - each.computation()));
    int rank =
        computing.stream()
            .filter(part -> part.call().equals(call.call()))
            .flatMapToInt(part -> part.worker().stream())
            .findFirst()
            .orElse(LaunchSections.greatestRank(launch, LaunchProfile.Times::computation));
    Optional<Excess> inCode = inCode(launch, rank).filter(excess -> excess.over(ranks) > lost / 4);
    Excess excess =
        inCode.orElse(
            new Excess(
                call.call().line(),
                "the computation",
                onPath(computing, call),
                call.computation() * ranks));
    boolean serial = excess.all() < ALONE * excess.own() && ranks > 2;
    double own = launch.times().get(rank).computation();
    double mean = launch.mean().computation();
    String who =
        "Rank "
            + rank
            + ", on node "
            + job.describeNode(launch.placement().node(rank))
            + ", computes for "
            + Numbers.seconds(own)
            + ", and the mean rank for "
            + Numbers.seconds(mean)
            + ". ";
    String turns = own - mean < lost / 2 ? "The ranks take turns to hold the others up. " : "";
    return Stream.of(
        Cause.at(
            serial ? Cause.Kind.SERIAL_REGION : Cause.Kind.IMBALANCE,
            serial
                ? "A serial region: one rank computes while the others wait"
                : "Load imbalance: some ranks compute longer than others",
            excess.source(),
            who
                + turns
                + "Most of the difference is in "
                + excess.words()
                + " before "
                + call.call()
                + ". That costs "
                + Causes.share(lost, launch)
                + ".",
            lost));
  }

  private static double onPath(List<LaunchPath.Part> computing, LaunchPath.AtCall call) {
    return computing.stream()
        .filter(part -> part.call().equals(call.call()))
        .mapToDouble(LaunchPath.Part::seconds)
        .sum();
  }

  /**
   * The loop in which a native rank is farthest above the mean, unless a function is far more so.
   */
  private static Optional<Excess> inCode(LaunchProfile launch, int rank) {
    int ranks = launch.placement().ranks();
    Map<Place, Double> all = new TreeMap<>(Place.ORDER);
    IntStream.range(0, ranks)
        .mapToObj(launch::placesOf)
        .flatMap(List::stream)
        .forEach(at -> all.merge(at.place(), Picos.toSeconds(at.picos()), Double::sum));
    Function<Recorded.AtPlace, Excess> excess =
        at ->
            new Excess(
                at.place().shortSource(),
                CodeCauses.words(at.place()) + ",",
                Picos.toSeconds(at.picos()),
                all.getOrDefault(at.place(), 0.0));
    return launch.placesOf(rank).stream()
        .filter(at -> at.place().kind() != Place.Kind.WAITING_FOR_THREADS)
        .max(
            Comparator.comparingDouble(
                at ->
                    excess.apply(at).over(ranks) * (at.place().kind() == Place.Kind.LOOP ? 2 : 1)))
        .map(excess);
  }
}
