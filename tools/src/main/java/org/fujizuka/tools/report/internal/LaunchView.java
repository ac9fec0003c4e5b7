package org.fujizuka.tools.report.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.config.units.Picos;
import org.fujizuka.protocol.recording.Activity;
import org.fujizuka.protocol.recording.Span;
import org.fujizuka.protocol.recording.Track;
import org.fujizuka.runtime.result.LaunchProfile;

/**
 * One launch on the page. A large one is shown in groups of ranks and of nodes, so that the page's
 * size has a bound.
 */
record LaunchView(
    int number,
    String name,
    int ranks,
    double seconds,
    RankTimes rankTimes,
    List<Section> sections,
    Timeline timeline,
    Matrix matrix,
    TorusView torus,
    LinkView links,
    long[] messagesByHops,
    long[] bytesByHops) {
  private static final int MOST_BARS = 192;
  private static final int MOST_SPANS = 8_000;
  private static final int MOST_SIDE = 128;

  /**
   * The mean seconds of each {@code group} ranks, as in {@link Numbers#of}, and the slowest of
   * each.
   */
  record RankTimes(int group, List<double[]> times, int[] slowest) {}

  /**
   * The spans of the traced ranks.
   *
   * @param spans each with its rank's index, its start and end in ns, its activity, its name's
   *     index, its parts, its peer, its bytes, and 1 if it never ended
   */
  record Timeline(List<Integer> ranks, List<String> names, List<long[]> spans) {}

  /** The bytes from each {@code group} ranks to each, row by row. */
  record Matrix(int group, int side, long[] bytes) {}

  static LaunchView of(LaunchProfile launch, RecordedJob job, double detail) {
    int ranks = launch.placement().ranks();
    int group = Math.ceilDiv(ranks, (int) Math.ceil(MOST_BARS * Math.sqrt(detail)));
    LinkLoads loads = new LinkLoads(launch, job);
    return new LaunchView(
        launch.number(),
        Sections.nameOf(launch.source()),
        ranks,
        Picos.toSeconds(launch.lengthPs()),
        new RankTimes(
            group,
            IntStream.range(0, Math.ceilDiv(ranks, group))
                .mapToObj(
                    bar -> Numbers.of(launch.mean(bar * group, Math.min(ranks, (bar + 1) * group))))
                .toList(),
            Numbers.greatest(ranks, group, rank -> LaunchSections.work(launch.times().get(rank)))
                .toArray()),
        LaunchSections.of(launch, job),
        timeline(launch, detail),
        matrix(launch, detail),
        TorusView.of(launch, job.job(), loads, detail),
        loads.view(),
        launch.messagesByHops(),
        launch.bytesByHops());
  }

  private static Timeline timeline(LaunchProfile launch, double detail) {
    List<Integer> ranks = List.copyOf(launch.tracks().keySet());
    List<String> names = new ArrayList<>();
    List<long[]> spans = new ArrayList<>();
    launch
        .tracks()
        .forEach(
            (rank, exact) -> {
              Track track = new Track((int) (MOST_SPANS * detail / ranks.size()));
              exact.forEach(span -> track.add(span, false));
              Optional<Span> open = launch.unfinished(rank);
              for (Span span : Stream.concat(track.spans().stream(), open.stream()).toList()) {
                if (!names.contains(span.name())) {
                  names.add(span.name());
                }
                spans.add(
                    new long[] {
                      ranks.indexOf(rank),
                      (span.fromPs() - launch.fromPs()) / 1000,
                      (span.toPs() - launch.fromPs()) / 1000,
                      List.of(Activity.values()).indexOf(span.activity()),
                      names.indexOf(span.name()),
                      span.parts(),
                      span.peer(),
                      span.bytes(),
                      open.equals(Optional.of(span)) ? 1 : 0
                    });
              }
            });
    return new Timeline(ranks, names, spans);
  }

  private static Matrix matrix(LaunchProfile launch, double detail) {
    int groups = Math.ceilDiv(launch.placement().ranks(), launch.group());
    int merged = Math.ceilDiv(groups, (int) Math.ceil(MOST_SIDE * Math.sqrt(detail)));
    int side = Math.ceilDiv(groups, merged);
    long[] bytes = new long[side * side];
    launch.forEachPair((from, to, size) -> bytes[from / merged * side + to / merged] += size);
    return new Matrix(merged * launch.group(), side, bytes);
  }
}
