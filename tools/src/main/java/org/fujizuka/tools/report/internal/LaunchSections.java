package org.fujizuka.tools.report.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.config.storage.Area;
import org.fujizuka.config.units.Picos;
import org.fujizuka.config.units.Sizes;
import org.fujizuka.protocol.profile.Place;
import org.fujizuka.protocol.recording.Leg;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.protocol.recording.WaitCause;
import org.fujizuka.runtime.result.LaunchPath;
import org.fujizuka.runtime.result.LaunchProfile;

/** Writes the tables of one launch: its critical path, its waits, its ranks and its files. */
final class LaunchSections {
  private static final int MOST_ROWS = 12;

  private LaunchSections() {}

  static List<Section> of(LaunchProfile launch, RecordedJob job) {
    return Sections.filled(
        Stream.concat(
            Stream.of(path(launch), waits(launch)).filter(_ -> job.hasRunFreely()),
            Stream.of(ranks(launch, job), files(launch, job))));
  }

  private static Section path(LaunchProfile launch) {
    List<LaunchPath.Part> parts = launch.path().parts();
    List<List<String>> rows = new ArrayList<>();
    for (LaunchPath.Part part : parts.subList(0, Math.min(MOST_ROWS, parts.size()))) {
      rows.add(
          List.of(
              what(part),
              who(part),
              where(part, launch),
              Numbers.seconds(part.seconds()),
              Numbers.percent(part.seconds() / launch.seconds())));
    }
    double rest = parts.stream().skip(MOST_ROWS).mapToDouble(LaunchPath.Part::seconds).sum();
    if (rest > 0) {
      rows.add(
          List.of(
              "the rest", "", "", Numbers.seconds(rest), Numbers.percent(rest / launch.seconds())));
    }
    return new Section("The critical path")
        .note(
            "The chain of work and messages that ends last. Only what is on it makes the launch"
                + " longer.")
        .table(List.of("what", "who", "where", "time", "share"), rows);
  }

  private static String what(LaunchPath.Part part) {
    return switch (part.kind()) {
      case COMPUTATION -> "computation";
      case IO -> part.file().isEmpty() ? "file calls" : "file calls on " + part.file();
      case IDLE -> "sleep";
      case LIBRARY -> "the MPI library";
      case TRANSFER -> "messages";
      case PROTOCOL -> "handshakes";
      case STALL -> "a stalled rendezvous";
      case CONTENTION -> "contention";
    };
  }

  private static String who(LaunchPath.Part part) {
    if (part.kind().isOwnWork()) {
      return part.worker().isPresent() ? "rank " + part.rank() : "several ranks";
    }
    return (part.count() > 1 ? "such as " : "")
        + "rank "
        + part.rank()
        + (part.peer() < 0 || part.peer() == part.rank() ? "" : " to rank " + part.peer());
  }

  private static String where(LaunchPath.Part part, LaunchProfile launch) {
    if (part.kind() != Leg.Kind.COMPUTATION) {
      return part.call().toString();
    }
    return "before "
        + part.call()
        + functionsOf(launch, part.rank())
            .map(names -> "; the rank computes in " + names)
            .orElse("");
  }

  /** Where a native rank computes longest, with each function's share. */
  static Optional<String> functionsOf(LaunchProfile launch, int rank) {
    double all = launch.times().get(rank).computation();
    return Optional.of(
            launch.placesOf(rank).stream()
                .filter(
                    at ->
                        at.place().kind() != Place.Kind.LOOP
                            && Picos.toSeconds(at.picos()) > all / 10)
                .limit(3)
                .map(
                    at ->
                        at.place().function()
                            + (at.place().file().isEmpty() ? "" : " at " + at.place().shortSource())
                            + " ("
                            + Numbers.percent(Math.min(1, Picos.toSeconds(at.picos()) / all))
                            + ")")
                .collect(Collectors.joining(", ")))
        .filter(text -> !text.isEmpty());
  }

  private static Section waits(LaunchProfile launch) {
    LaunchPath path = launch.path();
    List<List<String>> rows =
        path.calls().stream()
            .filter(call -> call.waiting() > 0)
            .limit(MOST_ROWS)
            .map(call -> waitRow(call.call().toString(), call::waiting))
            .toList();
    Section section = new Section("Why ranks wait");
    return rows.isEmpty()
        ? section
        : section
            .note(
                "The mean rank's time. A late sender and imbalance are waits for a rank that is"
                    + " still at work, in a receive and in a collective.")
            .table(
                Stream.concat(
                        Stream.of("in", "all"),
                        Arrays.stream(WaitCause.values()).map(WaitCause::words))
                    .toList(),
                Stream.concat(rows.stream(), Stream.of(waitRow("all calls", path::waiting)))
                    .toList());
  }

  private static List<String> waitRow(String name, ToDoubleFunction<WaitCause> seconds) {
    double[] parts = Arrays.stream(WaitCause.values()).mapToDouble(seconds).toArray();
    return Stream.concat(
            Stream.of(name, Numbers.seconds(Arrays.stream(parts).sum())),
            Arrays.stream(parts).mapToObj(each -> each == 0 ? "0" : Numbers.seconds(each)))
        .toList();
  }

  static int greatestRank(LaunchProfile launch, ToDoubleFunction<LaunchProfile.Times> measure) {
    int ranks = launch.times().size();
    return Numbers.greatest(ranks, ranks, rank -> measure.applyAsDouble(launch.times().get(rank)))
        .findFirst()
        .orElseThrow();
  }

  /** The slowest rank is the one that others wait for: it has the most work of its own. */
  static double work(LaunchProfile.Times times) {
    return times.computation() + times.io() + times.library();
  }

  private static Section ranks(LaunchProfile launch, RecordedJob job) {
    Map<String, ToDoubleFunction<LaunchProfile.Times>> extremes = new LinkedHashMap<>();
    extremes.put("the slowest", LaunchSections::work);
    extremes.put("waits longest", LaunchProfile.Times::waiting);
    extremes.put("most I/O", LaunchProfile.Times::io);
    extremes.put("idle longest", LaunchProfile.Times::idle);
    List<List<String>> rows = new ArrayList<>();
    extremes.forEach(
        (name, measure) -> {
          int rank = greatestRank(launch, measure);
          if (measure.applyAsDouble(launch.times().get(rank)) > launch.seconds() / 100
              || rows.isEmpty()) {
            rows.add(
                rankRow(
                    name,
                    "rank " + rank,
                    job.describeNode(launch.placement().node(rank)),
                    launch.times().get(rank)));
          }
        });
    rows.add(rankRow("the mean", "", "", launch.mean()));
    return new Section("Ranks")
        .table(
            List.of(
                "",
                "rank",
                "node and coordinates",
                "computation",
                "waiting",
                "I/O",
                "MPI library",
                "idle"),
            rows);
  }

  private static List<String> rankRow(
      String name, String rank, String node, LaunchProfile.Times times) {
    return Stream.concat(
            Stream.of(name, rank, node),
            Arrays.stream(Numbers.of(times))
                .mapToObj(each -> each == 0 ? "0" : Numbers.seconds(each)))
        .toList();
  }

  private static Section files(LaunchProfile launch, RecordedJob job) {
    List<List<String>> rows =
        FileGroup.of(launch).stream()
            .limit(MOST_ROWS)
            .map(
                group ->
                    List.of(
                        group.name(),
                        areaOf(group.sum().area()),
                        Numbers.count(group.files()),
                        Numbers.seconds(group.sum().seconds()),
                        Numbers.count(group.sum().calls()),
                        Sizes.text(group.sum().writtenBytes()),
                        Sizes.text(group.sum().readBytes())))
            .toList();
    Section section =
        new Section("Files")
            .table(
                List.of("path", "area", "files", "time of all ranks", "calls", "written", "read"),
                rows);
    busiestSio(job).filter(_ -> !rows.isEmpty()).ifPresent(section::text);
    return section;
  }

  static String areaOf(Area area) {
    return switch (area) {
      case LOCAL -> "node-local";
      case SHARED -> "shared";
      case CACHE -> "FEFS's cache";
      case DIRECT -> "FEFS directly";
    };
  }

  static Optional<String> busiestSio(RecordedJob job) {
    return job.totals().profile().sios().stream()
        .max(Comparator.comparingLong(Recorded.SioLoad::ssdPs))
        .map(
            sio ->
                "The busiest SIO is node "
                    + job.describeNode(sio.node())
                    + ": it takes "
                    + Sizes.text(sio.takenBytes())
                    + " and gives "
                    + Sizes.text(sio.givenBytes())
                    + ", and its SSD works for "
                    + Numbers.seconds(Picos.toSeconds(sio.ssdPs()))
                    + ".");
  }
}
