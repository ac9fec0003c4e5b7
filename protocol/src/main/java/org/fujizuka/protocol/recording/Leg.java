package org.fujizuka.protocol.recording;

import org.fujizuka.protocol.mpi.CallSite;

/**
 * A part of a critical path, or the sum of several like parts.
 *
 * @param site the call that it is in. Computation has the call that follows it
 * @param file the pattern of the files of a leg of I/O, or empty
 * @param rank the rank that works or sends. In a sum of several ranks' legs, it is one of them
 * @param peer the receiver of a message, {@link #NO_PEER} or {@link #SEVERAL_RANKS}
 */
public record Leg(
    Kind kind, CallSite site, String file, int rank, int peer, long picos, long count) {
  public static final int NO_PEER = -1;

  /** In the place of a peer, for a sum of the own work of several ranks. */
  public static final int SEVERAL_RANKS = -2;

  /** In the place of a call's name, for a sum of the short legs of many calls. */
  public static final String OTHER_CALLS = "other calls";

  /** What the time is spent on. */
  public enum Kind {
    COMPUTATION,
    IO,
    IDLE,
    /** The MPI library's own work, and polls. */
    LIBRARY,
    /** What a message needs on idle links. */
    TRANSFER,
    /** The messages that open a connection or a rendezvous, or that end one. */
    PROTOCOL,
    /** A rendezvous that could have moved during a computation, had MPI been called. */
    STALL,
    /** What other traffic adds to a message's time. */
    CONTENTION;

    /** Whether a rank does this by itself, with no MPI. */
    public boolean isOwnWork() {
      return this == COMPUTATION || this == IO || this == IDLE;
    }
  }

  /** Legs with one key are summed. Only a rank's own work is kept apart by rank. */
  public record Key(Kind kind, CallSite site, String file, int rank) {}

  Key key() {
    return new Key(kind, site, file, kind.isOwnWork() && peer != SEVERAL_RANKS ? rank : -1);
  }

  Leg and(Leg other) {
    Leg longer = other.picos > picos ? other : this;
    return new Leg(
        kind, site, file, longer.rank, longer.peer, picos + other.picos, count + other.count);
  }

  Leg ofSeveralRanks() {
    return kind.isOwnWork() ? new Leg(kind, site, file, rank, SEVERAL_RANKS, picos, count) : this;
  }

  Leg atOtherCalls() {
    return new Leg(kind, CallSite.unknown(OTHER_CALLS), "", rank, peer, picos, count);
  }
}
