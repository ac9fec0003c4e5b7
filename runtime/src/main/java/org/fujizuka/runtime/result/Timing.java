package org.fujizuka.runtime.result;

import org.fujizuka.config.units.Picos;
import org.fujizuka.protocol.profile.Spread;
import org.fujizuka.protocol.profile.WorkDone;

/**
 * The time and the work of a function, a loop or a region, over a job's launches.
 *
 * @param seconds the mean over each launch's ranks, summed over the launches
 * @param slowestSeconds the time of each launch's slowest rank, summed likewise
 * @param slowestRank that rank, in the launch in which it took longest
 * @param longestSeconds its time in that launch
 * @param rankSeconds the time of all ranks together, to which the rates refer
 */
public record Timing(
    double seconds,
    double slowestSeconds,
    int slowestRank,
    double longestSeconds,
    double rankSeconds,
    WorkDone work) {
  private static final double GIGA = 1e9;

  static Timing of(Spread time, int ranks, Spread forRates, WorkDone work) {
    double most = Picos.toSeconds(time.mostPs());
    return new Timing(
        time.sumSeconds() / Math.max(1, ranks),
        most,
        time.slowestRank(),
        most,
        forRates.sumSeconds(),
        work);
  }

  Timing then(Timing later) {
    return new Timing(
        seconds + later.seconds,
        slowestSeconds + later.slowestSeconds,
        later.longestSeconds > longestSeconds ? later.slowestRank : slowestRank,
        Math.max(longestSeconds, later.longestSeconds),
        rankSeconds + later.rankSeconds,
        work.and(later.work));
  }

  /** The GFLOP/s of one rank with all its threads. */
  public double gigaflopsPerSecond() {
    return rankSeconds > 0 ? work.flops().doubleValue() / rankSeconds / GIGA : 0;
  }

  /** The GB/s that one rank moves to and from memory. */
  public double gigabytesPerSecond() {
    return rankSeconds > 0 ? work.memoryBytes().doubleValue() / rankSeconds / GIGA : 0;
  }
}
