package org.fujizuka.protocol.recording;

import org.fujizuka.protocol.mpi.CallSite;

/**
 * An instant of a traced rank. Unlike spans, events are never merged.
 *
 * @param site the call that the rank is in
 * @param peer of a message, a rank of the launch; of a collective, the root in its communicator
 * @param tag of a message; of a collective, the rank's own number in its communicator
 */
public record TraceEvent(
    int rank,
    Kind kind,
    long atPs,
    CallSite site,
    long communicator,
    int peer,
    int tag,
    long bytes) {
  /** A call, a computation or a sleep lasts until the next of these begins, or the rank ends. */
  public enum Kind {
    CALL,
    FILE_CALL,
    COMPUTATION,
    IDLE,
    END,
    SEND,
    RECEIVE,
    COLLECTIVE
  }
}
