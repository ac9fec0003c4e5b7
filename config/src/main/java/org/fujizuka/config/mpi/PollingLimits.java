package org.fujizuka.config.mpi;

import org.fujizuka.config.preset.Preset;

/** When a polling loop slows down, and when it counts as a hang. The preset explains each one. */
public record PollingLimits(
    int plainPolls,
    int plainClockReadings,
    int hangPollsWithoutWork,
    int hangPollsOfJob,
    int hangPollsOfRank,
    long leastWorkPs) {
  static PollingLimits of(Preset preset) {
    return new PollingLimits(
        preset.count("mpi.polling.plain-polls", 1),
        preset.count("mpi.polling.plain-clock-readings", 1),
        preset.count("mpi.polling.hang-polls-without-work", 2),
        preset.count("mpi.polling.hang-polls-of-job", 1),
        preset.count("mpi.polling.hang-polls-of-rank", 1),
        preset.picos("mpi.polling.least-work-ns"));
  }
}
