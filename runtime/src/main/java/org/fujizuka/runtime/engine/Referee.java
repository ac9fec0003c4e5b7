package org.fujizuka.runtime.engine;

import org.fujizuka.protocol.run.WindowReport;

/**
 * Decides at each barrier whether the machine halts. Every thread has one and gives it the same
 * sums, so all halt in the same window.
 */
final class Referee {
  /** How many polls must fail, with nothing else pending, before they count as a hang. */
  private static final long VAIN_POLLS = 500_000;

  private final long windowPs;
  private long eventsAtLastProgress;

  /** Once the polls are spent, every poller still gets to wake once more, by this time. */
  private long lastChancePs = Long.MAX_VALUE;

  Referee(long windowPs) {
    this.windowPs = windowPs;
  }

  /** Whether all that comes before a time has happened. */
  boolean hasReached(WindowReport all, long picos) {
    return all.pendingEvents() == 0 || picos <= all.nextWindow() * windowPs;
  }

  /** Whether nothing is left to happen but polls in vain. */
  boolean isQuiet(WindowReport all) {
    if (all.pendingEvents() > all.plannedPolls() || all.newsPs() != Long.MAX_VALUE) {
      eventsAtLastProgress = all.events();
      lastChancePs = Long.MAX_VALUE;
      return false;
    } else if (lastChancePs == Long.MAX_VALUE
        && all.events() - eventsAtLastProgress >= VAIN_POLLS) {
      lastChancePs = all.latestPollPs();
    }
    return all.pendingEvents() == 0 || all.nextWindow() * windowPs > lastChancePs;
  }
}
