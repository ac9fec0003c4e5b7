package org.fujizuka.mpi.internal.process;

import org.fujizuka.config.mpi.PollingLimits;

/**
 * One rank's run of failed polls: how long the next one takes, and whether the run looks like a
 * hang.
 */
final class Polling {
  private final PollingLimits limits;
  private final long hangThreshold;

  private long inARow;
  private long failed;

  /** A poll that follows some work counts 1. One that does not counts for many. */
  private long weightedFailures;

  private boolean workedSincePoll;
  private boolean computedSincePoll;

  Polling(PollingLimits limits, int ranks) {
    this.limits = limits;
    hangThreshold = Math.max(limits.hangPollsOfRank(), limits.hangPollsOfJob() / ranks);
  }

  /**
   * Counts a failed poll and returns its time, which grows so that a long wait needs few events.
   */
  long fail(long plainPs) {
    weightedFailures +=
        workedSincePoll ? 1 : Math.max(1, hangThreshold / limits.hangPollsWithoutWork());
    failed++;
    workedSincePoll = false;
    computedSincePoll = false;
    return plainPs * (1 + inARow++ / limits.plainPolls());
  }

  /** The program has read the clock, so its loop may have a time-out. */
  void readClock() {
    workedSincePoll = true;
  }

  void computed() {
    if (computedSincePoll) {
      weightedFailures = Math.min(weightedFailures, hangThreshold - 1);
    }
    inARow = 0;
    workedSincePoll = true;
    computedSincePoll = true;
  }

  /** True at regular intervals, the first of which ends before the polls can look like a hang. */
  boolean isAtCheckpoint() {
    return failed % (limits.hangPollsWithoutWork() / 2) == 0;
  }

  boolean looksEndless() {
    return weightedFailures >= hangThreshold;
  }
}
