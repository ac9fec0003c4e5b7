package org.fujizuka.mpi.internal.process;

/**
 * One rank's failed polls: how long the next takes, and whether they have begun to look endless.
 */
final class Polling {
  /** This many polls in a row take the plain time. Then the time grows with their number. */
  private static final int PLAIN_POLLS = 1_000;

  /** With work between them, all ranks together may fail so many polls before they look endless. */
  private static final long POLLS_OF_THE_JOB = 2_000_000;

  private static final long LEAST_POLLS = 10_000;

  /** With nothing between them, this many look endless. */
  private static final long BARE_POLLS = 1_000;

  private final long hangThreshold;

  private long inARow;
  private long failed;
  private long weightedFailures;
  private boolean workedSincePoll;
  private boolean computedSincePoll;

  Polling(int ranks) {
    hangThreshold = Math.max(LEAST_POLLS, POLLS_OF_THE_JOB / ranks);
  }

  /** Counts a failed poll, and returns its length. */
  long fail(long plainPs) {
    weightedFailures += workedSincePoll ? 1 : hangThreshold / BARE_POLLS;
    failed++;
    workedSincePoll = false;
    computedSincePoll = false;
    return plainPs * (1 + inARow++ / PLAIN_POLLS);
  }

  /** The program looked at the clock, so its loop may have a time-out. */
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

  /** True once in a while, and for the first time before the polls can look endless. */
  boolean isAtCheckpoint() {
    return failed % (BARE_POLLS / 2) == 0;
  }

  boolean looksEndless() {
    return weightedFailures >= hangThreshold;
  }
}
