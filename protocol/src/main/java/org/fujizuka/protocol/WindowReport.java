package org.fujizuka.protocol;

import java.util.List;

/**
 * What some partitions say at the end of a window.
 *
 * @param nextWindow the first window with an event, or {@code Long.MAX_VALUE}
 * @param pendingEvents those in queues and those in batches
 * @param plannedPolls the pending events that only wake a rank to poll in vain
 * @param abortPs when {@code mpiexec} hears of the first failure, or {@code Long.MAX_VALUE}
 * @param finishPs when it hears that all have finished, or {@code Long.MAX_VALUE}
 */
public record WindowReport(
    long nextWindow,
    long pendingEvents,
    long plannedPolls,
    long latestPollPs,
    long abortPs,
    long finishPs,
    long events,
    long messages,
    List<EventBatch> batches)
    implements RunMessage {
  /** The report of no partition. */
  public static final WindowReport EMPTY =
      new WindowReport(Long.MAX_VALUE, 0, 0, 0, Long.MAX_VALUE, 0, 0, 0, List.of());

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
              Math.min(all.abortPs, other.abortPs),
              Math.max(all.finishPs, other.finishPs),
              all.events + other.events,
              all.messages + other.messages,
              List.of());
    }
    return all;
  }

  public WindowReport with(List<EventBatch> others) {
    return new WindowReport(
        nextWindow,
        pendingEvents,
        plannedPolls,
        latestPollPs,
        abortPs,
        finishPs,
        events,
        messages,
        List.copyOf(others));
  }
}
