package org.fujizuka.runtime.result;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.fujizuka.config.units.Picos;
import org.fujizuka.protocol.profile.Place;
import org.fujizuka.protocol.profile.PlaceTime;
import org.fujizuka.protocol.profile.Profile;
import org.fujizuka.protocol.profile.RegionTime;

/** Where a job's native programs have computed: by function, by loop and by region. */
public final class CodeProfile {
  /** Uncounted code gets a warning from this share of the computation on. */
  private static final double NOTABLE_SHARE = 0.1;

  private static final int MOST_NAMED = 5;

  /**
   * A function, a loop, a library's routine, or the wait for threads.
   *
   * @param excessSeconds how much longer than the main thread the busiest thread has spent here
   */
  public record Row(Place place, PlaceTime.Limit limit, Timing timing, double excessSeconds) {
    public String vectorisation() {
      return place.lanes() > 1 ? place.lanes() + " lanes" : "scalar";
    }

    Row then(Row later) {
      return new Row(
          place,
          later.timing.longestSeconds() > timing.longestSeconds() ? later.limit : limit,
          timing.then(later.timing),
          excessSeconds + later.excessSeconds);
    }
  }

  /**
   * A region. Its means are over the ranks that have started it.
   *
   * @param threaded whether it was marked in a parallel region, or not by the main thread
   */
  public record Region(RegionTime.Name name, double calls, boolean threaded, Timing timing) {
    Region then(Region later) {
      return new Region(
          name, calls + later.calls, threaded || later.threaded, timing.then(later.timing));
    }
  }

  /** As {@link Profile.Scaled}, with the seconds of each launch's slowest rank. */
  public record Scaled(String outer, double seconds) {
    Scaled then(Scaled later) {
      return new Scaled(seconds > 0 ? outer : later.outer, seconds + later.seconds);
    }
  }

  private final Map<Place, Row> rows = new TreeMap<>(Place.ORDER);
  private final Map<RegionTime.Name, Region> regions = new TreeMap<>(RegionTime.Name.ORDER);
  private final Set<RegionTime.Name> unstopped = new TreeSet<>(RegionTime.Name.ORDER);
  private final Set<RegionTime.Name> unstarted = new TreeSet<>(RegionTime.Name.ORDER);
  private final Map<String, Scaled> scaled = new TreeMap<>();
  private final Map<String, Double> uncounted = new TreeMap<>();
  private double seconds;
  private Map<String, Double> factors = Map.of();

  /** Adds what was counted in one launch of so many ranks. */
  public void add(Profile profile, int ranks) {
    seconds += profile.clock().sumSeconds() / Math.max(1, ranks);
    for (PlaceTime each : profile.places()) {
      Timing timing = Timing.of(each.main(), ranks, each.busiest(), each.work());
      double excess = Math.max(0, timing.rankSeconds() / Math.max(1, ranks) - timing.seconds());
      rows.merge(each.place(), new Row(each.place(), each.limit(), timing, excess), Row::then);
    }
    profile.regions().forEach(this::add);
    for (Profile.Scaled each : profile.scaled()) {
      scaled.merge(
          each.region(),
          new Scaled(each.outer(), Picos.toSeconds(each.time().mostPs())),
          Scaled::then);
    }
  }

  /** Adds the estimates of one launch of so many ranks. */
  public void addUncounted(Profile profile, int ranks) {
    for (Profile.Uncounted each : profile.uncounted()) {
      uncounted.merge(each.name(), each.time().sumSeconds() / ranks, Double::sum);
    }
  }

  private void add(RegionTime each) {
    if (each.ranks() > 0) {
      Timing timing = Timing.of(each.time(), each.ranks(), each.time(), each.work());
      regions.merge(
          each.name(),
          new Region(each.name(), each.calls() / (double) each.ranks(), each.threaded(), timing),
          Region::then);
    }
    if (each.unstopped()) {
      unstopped.add(each.name());
    }
    if (each.unstarted()) {
      unstarted.add(each.name());
    }
  }

  /** The main threads' counted computation, as a {@link Timing} gives its seconds. */
  public double seconds() {
    return seconds;
  }

  /** The functions with their loops' time, the routines and the waits, the longest first. */
  public List<Row> functions() {
    return longestFirst(false);
  }

  /** The loops, the longest first. */
  public List<Row> loops() {
    return longestFirst(true);
  }

  private List<Row> longestFirst(boolean loops) {
    ToDoubleFunction<Row> shares = shares();
    return rows.values().stream()
        .filter(row -> (row.place().kind() == Place.Kind.LOOP) == loops)
        .sorted(Comparator.comparingDouble(shares).reversed())
        .toList();
  }

  /**
   * The part of the computation in which the main thread starts other threads or waits for them.
   */
  public double waitingShare() {
    double waiting =
        rows.values().stream()
            .filter(CodeProfile::isWait)
            .mapToDouble(row -> row.timing().seconds())
            .sum();
    return seconds > 0 ? waiting / seconds : 0;
  }

  private static boolean isWait(Row row) {
    return row.place().kind() == Place.Kind.WAITING_FOR_THREADS;
  }

  /**
   * Gives each row's share of the computation. The main thread's wait goes to the places in which
   * other threads have taken longer, and the wait's own row has what is left.
   */
  public ToDoubleFunction<Row> shares() {
    if (seconds == 0) {
      return _ -> 0;
    }
    double waiting = waitingShare() * seconds;
    double excess =
        rows.values().stream()
            .filter(row -> !isWait(row) && row.place().kind() != Place.Kind.LOOP)
            .mapToDouble(Row::excessSeconds)
            .sum();
    double explained = Math.min(waiting, excess);
    return row -> {
      double moved =
          isWait(row)
              ? -explained
              : excess > 0 ? explained * Math.min(1, row.excessSeconds() / excess) : 0;
      return Math.max(0, row.timing().seconds() + moved) / seconds;
    };
  }

  /** The regions, the longest first. */
  public List<Region> regions() {
    return regions.values().stream()
        .sorted(Comparator.comparingDouble(region -> -region.timing().seconds()))
        .toList();
  }

  public void setFactors(Map<String, Double> byRegion) {
    factors = byRegion;
  }

  /** The user's time factors by region. That of all other computation has the empty name. */
  public Map<String, Double> factors() {
    return factors;
  }

  /** The computation under each time factor, by the name of its region. */
  public Map<String, Scaled> scaled() {
    return Collections.unmodifiableMap(scaled);
  }

  /**
   * The estimated seconds in each piece of code that the wrappers did not build. They come from the
   * host's clock, so they differ between runs, and are in none of the job's times.
   */
  public Map<String, Double> uncounted() {
    return Collections.unmodifiableMap(uncounted);
  }

  public double uncountedSeconds() {
    return uncounted.values().stream().mapToDouble(each -> each).sum();
  }

  /** The share that uncounted code would have of all computation. */
  public double uncountedShare() {
    return uncountedSeconds() > 0 ? uncountedSeconds() / (uncountedSeconds() + seconds) : 0;
  }

  /** What the user should know of a job that has completed. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (!unstopped.isEmpty()) {
      warnings.add(
          "these regions were started and not stopped, so they last until their program's end: "
              + firstFew(unstopped)
              + ". Call fapp_stop with the same name and number, on the same thread.");
    }
    if (!unstarted.isEmpty()) {
      warnings.add(
          "these regions were stopped while they were not started, which is ignored: "
              + firstFew(unstarted)
              + ". Call fapp_start with the same name and number, on the same thread.");
    }
    if (uncountedShare() >= NOTABLE_SHARE) {
      warnings.add(
          "the job's time leaves out code that the wrappers did not build: "
              + firstFew(uncounted.keySet())
              + ". Build it with the wrappers (mpifcc, mpifrt), or, if MPI ranks run it, use"
              + " --compute measured.");
    }
    return warnings;
  }

  /** Quotes the first names. */
  public static String firstFew(Collection<?> names) {
    return names.stream()
            .limit(MOST_NAMED)
            .map(name -> "'" + name + "'")
            .collect(Collectors.joining(", "))
        + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
  }
}
