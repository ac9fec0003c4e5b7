package org.fujizuka.cluster.internal;

import java.util.List;
import org.fujizuka.protocol.EventBatch;

/**
 * What one thread's partitions, or all partitions, say at the end of a window.
 *
 * @param nextWindow the first window with an event, or {@code Long.MAX_VALUE}
 * @param pendingEvents those in queues and those in {@code batches}
 * @param plannedPolls the pending events that only wake a rank to poll in vain
 * @param abortPs when {@code mpiexec} hears of the first failure, or {@code Long.MAX_VALUE}
 */
record WindowReport(
    long nextWindow,
    long pendingEvents,
    long plannedPolls,
    long latestPollPs,
    long abortPs,
    long events,
    long messages,
    List<EventBatch> batches) {

  /** The sum of two reports, without batches. */
  WindowReport and(WindowReport other) {
    return new WindowReport(
        Math.min(nextWindow, other.nextWindow),
        pendingEvents + other.pendingEvents,
        plannedPolls + other.plannedPolls,
        Math.max(latestPollPs, other.latestPollPs),
        Math.min(abortPs, other.abortPs),
        events + other.events,
        messages + other.messages,
        List.of());
  }
}
