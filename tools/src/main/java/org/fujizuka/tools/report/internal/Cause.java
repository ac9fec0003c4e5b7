package org.fujizuka.tools.report.internal;

/**
 * One reason why a job has taken so long.
 *
 * @param source its line in the program as {@code name:line}, or empty
 * @param seconds its part of the critical paths
 */
record Cause(Kind kind, String title, String text, String source, double seconds) {
  /** All but the last four are time that the same work need not have taken. */
  enum Kind {
    IMBALANCE,
    SERIAL_REGION,
    THREAD_WAITING,
    RENDEZVOUS_STALL,
    PROTOCOL,
    RANK_MAP,
    CONTENTION,
    MESSAGES,
    COLLECTIVE,
    SMALL_FILE_CALLS,
    FILES,
    SLEEP,
    COMPUTATION,
    START_UP,
    IDLE_NODES,
    MEMORY;

    boolean isLoss() {
      return compareTo(COMPUTATION) < 0;
    }
  }

  /** A cause whose title ends with its line, if it has one. */
  static Cause at(Kind kind, String title, String source, String text, double seconds) {
    return new Cause(
        kind,
        source.isEmpty() ? title : title + ", at " + source,
        text,
        source,
        Numbers.rounded(seconds));
  }

  Cause adding(String sentence) {
    return new Cause(kind, title, text + " " + sentence, source, seconds);
  }

  Cause taking(double all) {
    return new Cause(kind, title, text, source, Numbers.rounded(all));
  }
}
