package org.fujizuka.runtime.result;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.fujizuka.config.units.Picos;
import org.fujizuka.protocol.mpi.CallSite;
import org.fujizuka.protocol.recording.Leg;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.protocol.recording.Stamp;
import org.fujizuka.protocol.recording.WaitCause;

/** Why a launch has taken so long: its critical path, and its ranks' waits by call and by cause. */
public final class LaunchPath {
  /** Finding a native call's line starts a process, so only the longest calls get one. */
  private static final int MOST_NAMED = 40;

  /** The sum of the like {@link Leg}s of the path. */
  public record Part(
      Leg.Kind kind, CallLine call, String file, int rank, int peer, double seconds, long count) {
    Part and(Part other) {
      Part longer = other.seconds > seconds ? other : this;
      return new Part(
          kind, call, file, longer.rank, longer.peer, seconds + other.seconds, count + other.count);
    }

    /** The one rank whose own work it is, if there is one. */
    public OptionalInt worker() {
      return kind.isOwnWork() && peer != Leg.SEVERAL_RANKS
          ? OptionalInt.of(rank)
          : OptionalInt.empty();
    }
  }

  /** The mean rank's seconds at one call: computing since the call before, and waiting in it. */
  public record AtCall(CallLine call, double computation, Map<WaitCause, Double> waits) {
    public double waiting() {
      return Arrays.stream(WaitCause.values()).mapToDouble(this::waiting).sum();
    }

    public double waiting(WaitCause cause) {
      return waits.getOrDefault(cause, 0.0);
    }

    AtCall and(AtCall other) {
      Map<WaitCause, Double> sums = new EnumMap<>(waits);
      other.waits.forEach((cause, seconds) -> sums.merge(cause, seconds, Double::sum));
      return new AtCall(call, computation + other.computation, sums);
    }
  }

  /** What the launch would save, in seconds, if one thing were perfect. */
  public record Gains(double idealNetwork, double perfectBalance, double freeIo) {}

  private final BiFunction<Integer, CallSite, String> sourceLines;
  private final Map<CallSite, CallLine> lines = new HashMap<>();
  private final List<Part> parts;
  private final List<AtCall> calls;
  private final Gains gains;

  LaunchPath(
      List<Recorded> records,
      int ranks,
      double seconds,
      double meanComputation,
      BiFunction<Integer, CallSite, String> sourceLines) {
    this.sourceLines = sourceLines;
    Stamp last = null;
    for (Recorded record : records) {
      last = Stamp.afterBoth(last, record.last());
    }
    List<Leg> legs = requireNonNull(last).path().legs();
    List<Recorded.CallTimes> sums = joined(records);
    sums.stream().limit(MOST_NAMED).forEach(each -> name(each.site(), each.rank()));
    legs.forEach(leg -> name(leg.site(), leg.rank()));
    // The legs add up to the launch's length, but for the passes of a loop that were left out.
    double secondsPerPs = seconds / Math.max(1, legs.stream().mapToLong(Leg::picos).sum());
    parts = partsOf(legs, secondsPerPs);
    calls = callsOf(sums, ranks);
    gains =
        new Gains(
            Math.clamp(seconds - secondsPerPs * (double) last.idealPs(), 0, seconds),
            Math.clamp(seconds(Leg.Kind.COMPUTATION) - meanComputation, 0, seconds),
            Math.clamp(
                seconds - secondsPerPs * (double) last.withoutIoPs(), 0, seconds(Leg.Kind.IO)));
  }

  /** The partitions' sums for each site, the longest first. */
  private static List<Recorded.CallTimes> joined(List<Recorded> records) {
    Map<CallSite, Recorded.CallTimes> all =
        new TreeMap<>(
            Comparator.comparing(CallSite::call)
                .thenComparing(CallSite::file)
                .thenComparingLong(CallSite::position));
    records.stream()
        .flatMap(record -> record.calls().stream())
        .forEach(each -> all.merge(each.site(), each, Recorded.CallTimes::and));
    return all.values().stream()
        .sorted(
            Comparator.comparing(
                    (Recorded.CallTimes each) ->
                        each.waitsPs().stream().reduce(each.computationPs(), BigInteger::add))
                .reversed())
        .toList();
  }

  private void name(CallSite site, int rank) {
    if (site.isKnown()) {
      lines.computeIfAbsent(site, _ -> new CallLine(site.call(), sourceLines.apply(rank, site)));
    }
  }

  public CallLine lineOf(CallSite site) {
    return lines.getOrDefault(site, new CallLine(site.call(), ""));
  }

  private List<Part> partsOf(List<Leg> legs, double secondsPerPs) {
    Map<List<Object>, Part> sums = new LinkedHashMap<>();
    for (Leg leg : legs) {
      Part part =
          new Part(
              leg.kind(),
              lineOf(leg.site()),
              leg.file(),
              leg.rank(),
              leg.peer(),
              secondsPerPs * (double) leg.picos(),
              leg.count());
      sums.merge(List.of(part.kind(), part.call(), part.file(), part.worker()), part, Part::and);
    }
    return sums.values().stream()
        .filter(part -> part.seconds() > 0)
        .sorted(Comparator.comparingDouble(Part::seconds).reversed())
        .toList();
  }

  private List<AtCall> callsOf(List<Recorded.CallTimes> sums, int ranks) {
    double perPs = 1.0 / Picos.PER_SECOND / ranks;
    Map<CallLine, AtCall> byLine = new TreeMap<>(CallLine.ORDER);
    for (Recorded.CallTimes each : sums) {
      Map<WaitCause, Double> waits = new EnumMap<>(WaitCause.class);
      Iterator<BigInteger> picos = each.waitsPs().iterator();
      Arrays.stream(WaitCause.values())
          .forEach(cause -> waits.put(cause, perPs * picos.next().doubleValue()));
      AtCall at =
          new AtCall(lineOf(each.site()), perPs * each.computationPs().doubleValue(), waits);
      byLine.merge(at.call(), at, AtCall::and);
    }
    return byLine.values().stream()
        .sorted(Comparator.comparingDouble((AtCall each) -> each.waiting()).reversed())
        .toList();
  }

  /** The longest first. They add up to the launch's length. */
  public List<Part> parts() {
    return parts;
  }

  /** The path's time in some kinds of leg. */
  public double seconds(Leg.Kind... kinds) {
    return parts.stream()
        .filter(part -> List.of(kinds).contains(part.kind()))
        .mapToDouble(Part::seconds)
        .sum();
  }

  /** The call with the most waiting first. */
  public List<AtCall> calls() {
    return calls;
  }

  /** The mean rank's waiting. */
  public double waiting(WaitCause cause) {
    return calls.stream().mapToDouble(call -> call.waiting(cause)).sum();
  }

  public Gains gains() {
    return gains;
  }
}
