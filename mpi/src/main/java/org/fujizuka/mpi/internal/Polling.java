package org.fujizuka.mpi.internal;

/**
 * One rank's failed polls: how long the next takes, and whether they have begun to look endless.
 */
final class Polling {
  /** This many polls in a row take the plain time. Then the time grows with their number. */
  private static final int PLAIN_POLLS = 1_000;

  /** Polls look endless after 1,000 with nothing between them, or 1,000,000 between other work. */
  private static final long ENDLESS = 1_000_000;

  private static final long BARE_POLL = 1_000;

  private long inARow;
  private long suspicion;
  private boolean workedSincePoll;
  private boolean computedSincePoll;

  /** Counts a failed poll, and returns its length. */
  long fail(long plainPs) {
    suspicion += workedSincePoll ? 1 : BARE_POLL;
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
      suspicion = Math.min(suspicion, ENDLESS - 1);
    }
    inARow = 0;
    workedSincePoll = true;
    computedSincePoll = true;
  }

  boolean looksEndless() {
    return suspicion >= ENDLESS;
  }
}
