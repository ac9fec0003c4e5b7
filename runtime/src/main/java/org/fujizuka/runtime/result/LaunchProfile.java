package org.fujizuka.runtime.result;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.protocol.mpi.CallSite;
import org.fujizuka.protocol.recording.Activity;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.protocol.recording.Span;
import org.fujizuka.protocol.recording.TimeBins;
import org.fujizuka.protocol.recording.TraceEvent;
import org.fujizuka.runtime.launch.LaunchRequest;

/** Where one launch's time and traffic went: its partitions' records, put together. */
public final class LaunchProfile {
  /**
   * One rank's seconds, which add up to its launch's. {@code library} is what the MPI library took
   * outside its waits, and {@code idle} has its sleeps and the time after its end.
   */
  public record Times(double computation, double waiting, double io, double library, double idle) {
    static final Times NONE = new Times(0, 0, 0, 0, 0);

    Times plus(Times other, double weight) {
      return new Times(
          computation + weight * other.computation,
          waiting + weight * other.waiting,
          io + weight * other.io,
          library + weight * other.library,
          idle + weight * other.idle);
    }

    public double total() {
      return computation + waiting + io + library + idle;
    }
  }

  /**
   * What the partitions do not know of a launch.
   *
   * @param launched the number of ranks before any was spawned
   */
  public record Facts(LaunchRequest.Source source, Placement placement, int launched, long endPs) {}

  /** Takes the bytes that one group of ranks has sent to another. */
  @FunctionalInterface
  public interface PairVisitor {
    void visit(int from, int to, long bytes);
  }

  private final int number;
  private final LaunchRequest.Source source;
  private final Placement placement;
  private final int group;
  private final List<Times> times;
  private final List<List<Recorded.AtPlace>> places;
  private final SortedMap<Integer, List<Span>> tracks = new TreeMap<>();
  private final SortedMap<Integer, Span> unfinished = new TreeMap<>();
  private final SortedMap<Integer, List<TraceEvent>> events = new TreeMap<>();
  private final List<long[]> pairs = new ArrayList<>();
  private final float[] loads;
  private final Timelines rankTimelines;
  private final Timelines linkTimelines;
  private final LaunchFiles files;
  private final LaunchPath path;
  private final long fromPs;
  private final long toPs;
  private final double leftOutPs;
  private long[] hops = new long[0];

  /** {@code parts} are in the order of their nodes. */
  LaunchProfile(
      int number,
      Facts facts,
      Recording recording,
      List<Recorded> parts,
      BiFunction<Integer, CallSite, String> sourceLines) {
    this.number = number;
    source = facts.source();
    placement = facts.placement();
    group = recording.groupOf(facts.launched());
    times = new ArrayList<>(Collections.nCopies(placement.ranks(), Times.NONE));
    places = new ArrayList<>(Collections.nCopies(placement.ranks(), List.of()));
    Arrays.stream(recording.tracedOf(facts.launched()))
        .filter(rank -> rank < placement.ranks())
        .forEach(rank -> tracks.put(rank, new ArrayList<>()));
    for (Recorded part : parts) {
      part.spans().forEach(span -> requireNonNull(tracks.get(span.rank())).add(span));
      part.events()
          .forEach(
              event -> events.computeIfAbsent(event.rank(), _ -> new ArrayList<>()).add(event));
      part.unfinished().forEach(span -> unfinished.put(span.rank(), span.cutAt(facts.endPs())));
      pairs.add(part.pairs());
      hops = Arrays.copyOf(hops, Math.max(hops.length, part.hops().length));
      for (int i = 0; i < part.hops().length; i++) {
        hops[i] += part.hops()[i];
      }
    }
    List<Recorded.RankTimes> ranks = parts.stream().flatMap(part -> part.ranks().stream()).toList();
    fromPs = ranks.stream().mapToLong(Recorded.RankTimes::fromPs).min().orElseThrow();
    toPs = ranks.stream().mapToLong(rank -> endOf(rank, facts.endPs())).max().orElseThrow();
    leftOutPs =
        ranks.stream()
            .mapToLong(Recorded.RankTimes::leftOutPs)
            .asDoubleStream()
            .average()
            .orElseThrow();
    ranks.forEach(rank -> add(rank, facts.endPs()));
    loads = new float[parts.stream().mapToInt(Recorded::links).sum()];
    rankTimelines =
        new Timelines(
            Recorded.BINNED.size() * placement.ranks(),
            parts.stream().map(Recorded::rankBins).toList(),
            lengthPs());
    linkTimelines =
        new Timelines(loads.length, parts.stream().map(Recorded::linkBins).toList(), lengthPs());
    int firstLink = 0;
    for (Recorded part : parts) {
      addRankBins(part);
      addLinkBins(part, firstLink);
      firstLink += part.links();
    }
    files = new LaunchFiles(parts, lengthPs());
    path = new LaunchPath(parts, placement.ranks(), seconds(), mean().computation(), sourceLines);
  }

  private Span openSpan(int rank) {
    return unfinished.getOrDefault(rank, Span.of(rank, Activity.IO, "", 0, 0, -1, 0));
  }

  private long endOf(Recorded.RankTimes rank, long endPs) {
    return rank.toPs() == Span.UNFINISHED
        ? Math.max(endPs, openSpan(rank.rank()).toPs())
        : rank.toPs();
  }

  private void add(Recorded.RankTimes rank, long endPs) {
    Span open = openSpan(rank.rank());
    long computationPs = rank.computationPs() + open.computationPs();
    long waitingPs = rank.waitingPs() + open.waitingPs();
    long ioPs = rank.ioPs() + open.ioPs();
    long idlePs =
        rank.idlePs() + open.idlePs() + (rank.fromPs() - fromPs) + (toPs - endOf(rank, endPs));
    places.set(rank.rank(), rank.places());
    times.set(
        rank.rank(),
        new Times(
            Picos.toSeconds(computationPs),
            Picos.toSeconds(waitingPs),
            Picos.toSeconds(ioPs),
            Picos.toSeconds(Math.max(0, toPs - fromPs - computationPs - waitingPs - ioPs - idlePs)),
            Picos.toSeconds(idlePs)));
  }

  private void addRankBins(Recorded part) {
    TimeBins bins = rankTimelines.widened(part.rankBins());
    int rows = Recorded.BINNED.size();
    for (int row = 0; row < rows * part.ranks().size(); row++) {
      int own = row;
      int rank = part.ranks().get(row / rows).rank();
      Span open = openSpan(rank);
      if (open.toPs() > 0 && open.activity() == Recorded.BINNED.get(row % rows)) {
        bins.add(row, open.fromPs() - fromPs, open.toPs() - fromPs);
      }
      rankTimelines.set(rows * rank + row % rows, bin -> (double) bins.nanos(own, bin));
    }
  }

  private void addLinkBins(Recorded part, int firstLink) {
    TimeBins bins = linkTimelines.widened(part.linkBins());
    for (int link = 0; link < part.links(); link++) {
      int own = link;
      long nanos = bins.sum(link);
      if (nanos > 0) {
        loads[firstLink + link] =
            (float) Math.min(1, 1e3 * (double) nanos / ((double) lengthPs() - leftOutPs));
        linkTimelines.set(firstLink + link, bin -> (double) bins.nanos(own, bin));
      }
    }
  }

  /** Whether passes of a loop were left out. A link's load is that of the simulated time. */
  public boolean isExtrapolated() {
    return leftOutPs > 0;
  }

  public LaunchRequest.Source source() {
    return source;
  }

  public LaunchPath path() {
    return path;
  }

  public LaunchFiles files() {
    return files;
  }

  /** For each rank, a row for each of {@link Recorded#BINNED}. */
  public Timelines rankTimelines() {
    return rankTimelines;
  }

  public Timelines linkTimelines() {
    return linkTimelines;
  }

  /** The functions and loops in which a native rank has computed longest. */
  public List<Recorded.AtPlace> placesOf(int rank) {
    return places.get(rank);
  }

  /** The exact events of each traced rank. */
  public SortedMap<Integer, List<TraceEvent>> events() {
    return Collections.unmodifiableSortedMap(events);
  }

  /** Its number among the job's launches, which count from 1 in the order of their ends. */
  public int number() {
    return number;
  }

  public Placement placement() {
    return placement;
  }

  /** When its first rank started, on the machine's clock. */
  public long fromPs() {
    return fromPs;
  }

  /** The time from its first rank's start to its last rank's end. */
  public long lengthPs() {
    return Math.max(1, toPs - fromPs);
  }

  public double seconds() {
    return Picos.toSeconds(lengthPs());
  }

  public Times mean() {
    return mean(0, times.size());
  }

  /** The times of each rank. */
  public List<Times> times() {
    return Collections.unmodifiableList(times);
  }

  /** The mean times of the ranks from {@code from} to before {@code to}. */
  public Times mean(int from, int to) {
    return times.subList(from, to).stream()
        .reduce(Times.NONE, (sum, each) -> sum.plus(each, 1.0 / (to - from)));
  }

  /** The finished spans of each traced rank. */
  public SortedMap<Integer, List<Span>> tracks() {
    return Collections.unmodifiableSortedMap(tracks);
  }

  /** The span that a rank was in when the launch was cut short, if any. */
  public Optional<Span> unfinished(int rank) {
    return Optional.ofNullable(unfinished.get(rank));
  }

  /** How many consecutive ranks are one group. */
  public int group() {
    return group;
  }

  /** Visits the pairs of groups in no particular order. A pair may come more than once. */
  public void forEachPair(PairVisitor visitor) {
    for (long[] part : pairs) {
      for (int at = 0; at < part.length; at += 2) {
        visitor.visit((int) (part[at] >>> Integer.SIZE), (int) part[at], part[at + 1]);
      }
    }
  }

  /** The number of messages by their hops. Those inside a node have 0. */
  public long[] messagesByHops() {
    return IntStream.range(0, hops.length / 2).mapToLong(distance -> hops[2 * distance]).toArray();
  }

  public long[] bytesByHops() {
    return IntStream.range(0, hops.length / 2)
        .mapToLong(distance -> hops[2 * distance + 1])
        .toArray();
  }

  /** The number of links of all the block's nodes. Every node has equally many. */
  public int links() {
    return loads.length;
  }

  /** The fraction of the launch's time for which a link was busy. */
  public double load(int link) {
    return loads[link];
  }
}
