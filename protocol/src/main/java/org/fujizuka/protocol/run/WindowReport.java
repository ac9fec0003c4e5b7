package org.fujizuka.protocol.run;

import java.util.List;

/**
 * What some partitions say at the end of a window.
 *
 * @param nextWindow the first window with an event, or {@code Long.MAX_VALUE}
 * @param pendingEvents those in queues and those in batches
 * @param plannedPolls the pending events that only wake a rank to poll in vain
 * @param newsPs when a launcher next hears of an end, a failure or a spawning, or {@code
 *     Long.MAX_VALUE}
 */
public record WindowReport(
    long nextWindow,
    long pendingEvents,
    long plannedPolls,
    long latestPollPs,
    long newsPs,
    long events,
    long messages,
    List<EventBatch> batches)
    implements RunMessage {
  /** The report of no partition. */
  public static final WindowReport EMPTY =
      new WindowReport(Long.MAX_VALUE, 0, 0, 0, Long.MAX_VALUE, 0, 0, List.of());

  /** The sum of some reports, without batches. */
  public static WindowReport sum(WindowReport[] reports) {
    WindowReport all = EMPTY;
    for (WindowReport other : reports) {
      all =
          new WindowReport(
              Math.min(all.nextWindow, other.nextWindow),
              all.pendingEvents + other.pendingEvents,
              all.plannedPolls + other.plannedPolls,
              Math.max(all.latestPollPs, other.latestPollPs),
              Math.min(all.newsPs, other.newsPs),
              all.events + other.events,
              all.messages + other.messages,
              List.of());
    }
    return all;
  }

  /** With the batches that its partitions send, whose events are pending too. */
  public WindowReport sending(List<EventBatch> sent) {
    long pending = pendingEvents;
    for (EventBatch batch : sent) {
      pending += batch.messages().length;
    }
    return new WindowReport(
        nextWindow, pending, plannedPolls, latestPollPs, newsPs, events, messages, sent);
  }

  public WindowReport with(List<EventBatch> others) {
    return new WindowReport(
        nextWindow,
        pendingEvents,
        plannedPolls,
        latestPollPs,
        newsPs,
        events,
        messages,
        List.copyOf(others));
  }
}
