package org.fujizuka.kernel.window;

import org.fujizuka.kernel.WindowReport;

/**
 * Decides at each barrier whether the simulation halts. Every thread has one and gives it the same
 * sums, so all halt in the same window.
 */
final class HaltCondition {
  /**
   * So many events must pass, with nothing but idle polls pending, before that counts as a hang.
   */
  static final long IDLE_EVENTS = 500_000;

  private final long windowPs;
  private long eventsAtLastProgress;

  /** Once those events have passed, every poller still gets to wake once more, by this time. */
  private long lastChancePs = Long.MAX_VALUE;

  HaltCondition(long windowPs) {
    this.windowPs = windowPs;
  }

  /** Whether everything before a time has happened. */
  boolean hasReached(WindowReport all, long timePs) {
    return all.pendingEvents() == 0 || timePs <= all.nextWindow() * windowPs;
  }

  /** Whether nothing is left to happen but idle polls. It must see every window's report. */
  boolean isQuiet(WindowReport all) {
    if (all.pendingEvents() > all.idlePolls() || all.haltPs() != Long.MAX_VALUE) {
      eventsAtLastProgress = all.events();
      lastChancePs = Long.MAX_VALUE;
      return false;
    } else if (lastChancePs == Long.MAX_VALUE
        && all.events() - eventsAtLastProgress >= IDLE_EVENTS) {
      lastChancePs = all.lastPollPs();
    }
    return all.pendingEvents() == 0 || all.nextWindow() * windowPs > lastChancePs;
  }
}
