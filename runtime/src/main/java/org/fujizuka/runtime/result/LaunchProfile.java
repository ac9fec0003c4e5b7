package org.fujizuka.runtime.result;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.protocol.recording.Activity;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.protocol.recording.Span;

/** Where one launch's time and traffic went: its partitions' records, put together. */
public final class LaunchProfile {
  /** One rank's seconds. {@code library} is what the MPI library took outside its waits. */
  public record Times(double computation, double waiting, double io, double library) {
    static final Times NONE = new Times(0, 0, 0, 0);

    Times plus(Times other, double weight) {
      return new Times(
          computation + weight * other.computation,
          waiting + weight * other.waiting,
          io + weight * other.io,
          library + weight * other.library);
    }

    public double total() {
      return computation + waiting + io + library;
    }
  }

  /** Takes the bytes that one group of ranks has sent to another. */
  @FunctionalInterface
  public interface PairVisitor {
    void visit(int from, int to, long bytes);
  }

  private final int number;
  private final Placement placement;
  private final int group;
  private final List<Times> times;
  private final SortedMap<Integer, List<Span>> tracks = new TreeMap<>();
  private final SortedMap<Integer, Span> unfinished = new TreeMap<>();
  private final Map<String, Recorded.Wait> waits = new TreeMap<>();
  private final List<long[]> pairs = new ArrayList<>();
  private final long[] linkPs;
  private long[] hops = new long[0];
  private long fromPs = Long.MAX_VALUE;
  private long toPs;

  /**
   * {@code launched} is the number of ranks before any was spawned, and {@code parts} are in the
   * order of their nodes.
   */
  LaunchProfile(
      int number,
      Placement placement,
      Recording recording,
      int launched,
      List<Recorded> parts,
      long endPs) {
    this.number = number;
    this.placement = placement;
    group = recording.groupOf(launched);
    times = new ArrayList<>(Collections.nCopies(placement.ranks(), Times.NONE));
    linkPs = parts.stream().flatMapToLong(part -> Arrays.stream(part.linkPs())).toArray();
    Arrays.stream(recording.tracedOf(launched))
        .filter(rank -> rank < placement.ranks())
        .forEach(rank -> tracks.put(rank, new ArrayList<>()));
    for (Recorded part : parts) {
      part.spans().forEach(span -> requireNonNull(tracks.get(span.rank())).add(span));
      part.waits().forEach(wait -> waits.merge(wait.call(), wait, Recorded.Wait::and));
      part.unfinished().forEach(span -> addUnfinished(span.cutAt(endPs)));
      part.ranks().forEach(rank -> add(rank, endPs));
      pairs.add(part.pairs());
      hops = Arrays.copyOf(hops, Math.max(hops.length, part.hops().length));
      for (int i = 0; i < part.hops().length; i++) {
        hops[i] += part.hops()[i];
      }
    }
  }

  private void addUnfinished(Span span) {
    unfinished.put(span.rank(), span);
    if (span.waitingPs() > 0) {
      waits.merge(
          span.name(), new Recorded.Wait(span.name(), 0, span.waitingPs()), Recorded.Wait::and);
    }
  }

  private void add(Recorded.RankTimes rank, long endPs) {
    Span open = unfinished.getOrDefault(rank.rank(), Span.of(0, Activity.IO, "", 0, 0, -1, 0));
    long lastPs = rank.toPs() == Span.UNFINISHED ? Math.max(endPs, open.toPs()) : rank.toPs();
    long computationPs = rank.computationPs() + open.computationPs();
    long waitingPs = rank.waitingPs() + open.waitingPs();
    long ioPs = rank.ioPs() + open.ioPs();
    times.set(
        rank.rank(),
        new Times(
            Picos.toSeconds(computationPs),
            Picos.toSeconds(waitingPs),
            Picos.toSeconds(ioPs),
            Picos.toSeconds(
                Math.max(0, lastPs - rank.fromPs() - computationPs - waitingPs - ioPs))));
    fromPs = Math.min(fromPs, rank.fromPs());
    toPs = Math.max(toPs, lastPs);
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

  /** The waits summed by call, the longest first. */
  public List<Recorded.Wait> waits() {
    return waits.values().stream()
        .sorted(Comparator.comparingDouble(Recorded.Wait::total).reversed())
        .toList();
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
    return linkPs.length;
  }

  /** The fraction of the launch's time for which a link was busy. */
  public double load(int link) {
    return Math.min(1, linkPs[link] / (double) lengthPs());
  }
}
