package org.fujizuka.tools.calibrate;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.fujizuka.config.units.Figures;
import org.fujizuka.runtime.result.CodeProfile;
import org.fujizuka.runtime.submission.TimeFactors;

/**
 * Improves the time factors from one run to the next. A region's time is the computation under its
 * own factor, the regions with other factors inside it, and a rest that no factor changes.
 */
final class FactorSearch {
  private static final double TOLERANCE = 0.005;
  private static final MathContext DIGITS = new MathContext(5);

  private final Map<String, Double> measured;
  private TimeFactors factors;

  /** {@code measured} has the seconds by region, and those of the job under the empty name. */
  FactorSearch(Map<String, Double> measured, TimeFactors first) {
    this.measured = measured;
    factors = first;
    for (String region : measured.keySet()) {
      factors =
          factors.with(
              region,
              first
                  .byRegion()
                  .getOrDefault(region, first.byRegion().getOrDefault(TimeFactors.REST, 1.0)));
    }
  }

  static String title(String region) {
    return region.equals(TimeFactors.REST) ? "the job" : "region '" + region + "'";
  }

  TimeFactors factors() {
    return factors;
  }

  boolean isReproduced(double jobSeconds, CodeProfile code) {
    return shortfalls(jobSeconds, code).entrySet().stream()
        .allMatch(
            each ->
                Math.abs(each.getValue())
                    <= TOLERANCE * requireNonNull(measured.get(each.getKey())));
  }

  /** Takes a run with the present factors. */
  void improve(double jobSeconds, CodeProfile code) {
    Map<String, Double> shortfalls = shortfalls(jobSeconds, code);
    // What an inner region gains, the region round it gains too.
    Map<String, Double> own = new TreeMap<>(shortfalls);
    shortfalls.forEach(
        (region, seconds) ->
            outerOf(region, code).ifPresent(outer -> own.merge(outer, -seconds, Double::sum)));
    own.forEach(
        (region, seconds) -> factors = factors.with(region, factorFor(region, seconds, code)));
  }

  /** The nearest region round this one that has a measured time. */
  private Optional<String> outerOf(String region, CodeProfile code) {
    return Stream.iterate(
            region, each -> !each.equals(TimeFactors.REST), each -> scaled(each, code).outer())
        .limit(code.scaled().size())
        .map(each -> scaled(each, code).outer())
        .filter(outer -> !outer.equals(region) && measured.containsKey(outer))
        .findFirst();
  }

  private static CodeProfile.Scaled scaled(String region, CodeProfile code) {
    return code.scaled().getOrDefault(region, new CodeProfile.Scaled(TimeFactors.REST, 0));
  }

  /** The factor with which a region's own computation takes so many seconds more. */
  private double factorFor(String region, double moreSeconds, CodeProfile code) {
    double target = requireNonNull(measured.get(region));
    double present = requireNonNull(factors.byRegion().get(region));
    double computation = scaled(region, code).seconds();
    double factor = present * (computation + moreSeconds) / computation;
    if (factor >= TimeFactors.LEAST && factor <= TimeFactors.MOST) {
      return BigDecimal.valueOf(factor).round(DIGITS).doubleValue();
    } else if (Math.abs(moreSeconds) <= TOLERANCE * target) {
      return present;
    }
    String start = title(region) + " cannot be calibrated to " + Figures.of(target) + " s: ";
    throw new IllegalArgumentException(
        computation + moreSeconds <= 0
            ? start
                + Figures.of(target - moreSeconds - computation)
                + " s of it are start-up, communication, I/O or regions with factors of their own,"
                + " which its factor does not change. Check the time, the nodes and the input"
            : start
                + "the model has "
                + Figures.of(computation / present)
                + " s of computation there, which would have to take "
                + Figures.of(computation + moreSeconds)
                + " s, and a factor is from 0.001 to 1000. Check the time, the nodes and the"
                + " input");
  }

  /** How many seconds the run falls short of each measured time. */
  private Map<String, Double> shortfalls(double jobSeconds, CodeProfile code) {
    if (code.seconds() == 0) {
      throw new IllegalArgumentException(
          "the job has no counted computation to calibrate. Build its program with the wrappers,"
              + " and run it with --compute model");
    }
    Map<String, Double> shortfalls = new TreeMap<>();
    measured.forEach(
        (region, seconds) ->
            shortfalls.put(
                region,
                seconds
                    - (region.equals(TimeFactors.REST)
                        ? jobSeconds
                        : find(region, code).timing().slowestSeconds())));
    return shortfalls;
  }

  private CodeProfile.Region find(String region, CodeProfile code) {
    List<CodeProfile.Region> found =
        code.regions().stream().filter(each -> each.name().matches(region)).toList();
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          "the job has no "
              + title(region)
              + (code.regions().isEmpty()
                  ? ". Mark it with fapp_start and fapp_stop"
                  : ". Name one of " + names(code.regions())));
    } else if (found.size() > 1) {
      throw new IllegalArgumentException(
          title(region) + " has several numbers. Name one of " + names(found));
    } else if (measured.keySet().stream().filter(found.getFirst().name()::matches).count() > 1) {
      throw new IllegalArgumentException(title(region) + " has two measured times. Give one");
    } else if (found.getFirst().threaded()) {
      throw new IllegalArgumentException(
          title(region)
              + " is marked by threads, so it can have no factor of its own. Mark it outside the"
              + " parallel region");
    }
    return found.getFirst();
  }

  private static String names(List<CodeProfile.Region> regions) {
    return CodeProfile.firstFew(regions.stream().map(CodeProfile.Region::name).toList());
  }
}
