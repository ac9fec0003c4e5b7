package org.fujizuka.cluster.internal;

import org.fujizuka.protocol.LaunchResult.Verdict;
import org.fujizuka.protocol.WindowReport;
import org.jspecify.annotations.Nullable;

/**
 * Decides at each barrier whether the launch goes on. Every thread has one and gives it the same
 * sums, so all reach the same verdict in the same window.
 */
final class Referee {
  /** How many polls must fail, with nothing else pending, before they count as a hang. */
  private static final long VAIN_POLLS = 500_000;

  private final long windowPs;
  private final long limitPs;
  private long eventsAtLastProgress;

  /** Once the polls are spent, every poller still gets to wake once more, by this time. */
  private long lastChancePs = Long.MAX_VALUE;

  Referee(long windowPs, long limitPs) {
    this.windowPs = windowPs;
    this.limitPs = limitPs;
  }

  @Nullable Verdict judge(WindowReport all) {
    long nextPs = all.pendingEvents() == 0 ? Long.MAX_VALUE : all.nextWindow() * windowPs;
    if (all.abortPs() <= Math.min(nextPs, limitPs)) {
      return Verdict.ABORTED;
    } else if (all.pendingEvents() == 0) {
      return all.abortPs() == Long.MAX_VALUE ? Verdict.QUIET : Verdict.OUT_OF_TIME;
    } else if (nextPs > all.finishPs() && all.abortPs() == Long.MAX_VALUE) {
      // What is left is write-back, which the next launch goes on with.
      return Verdict.QUIET;
    } else if (nextPs >= limitPs) {
      return Verdict.OUT_OF_TIME;
    }
    if (all.pendingEvents() > all.plannedPolls() || all.abortPs() != Long.MAX_VALUE) {
      eventsAtLastProgress = all.events();
      lastChancePs = Long.MAX_VALUE;
    } else if (lastChancePs == Long.MAX_VALUE
        && all.events() - eventsAtLastProgress >= VAIN_POLLS) {
      lastChancePs = all.latestPollPs();
    }
    return nextPs > lastChancePs ? Verdict.QUIET : null;
  }
}
