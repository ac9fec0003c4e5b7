package org.fujizuka.mpi.internal.transport;

import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.mpi.CollectiveCall;

/** Says how two ranks' calls of a collective disagree. */
public final class Mismatch {
  private Mismatch() {}

  /** Fails the job, and returns true, if a message is from another call than its receive. */
  static boolean fails(Endpoint endpoint, Operation receive, PeerMessage.Matchable message) {
    CollectiveCall own = receive.context.call();
    CollectiveCall other = message.context().call();
    if (own == null || other == null) {
      return false;
    }
    if (!own.agreesWith(other)) {
      endpoint.fail(describe(own, message.source(), other));
      return true;
    } else if (own.bytes() < 0
        && own.hazard() == CollectiveCall.Hazard.NONE
        && message.bytes() != receive.buffer.bytes()) {
      endpoint.fail(
          "expected "
              + receive.buffer.bytes()
              + " bytes in "
              + own
              + ", and rank "
              + message.source()
              + " sent "
              + message.bytes()
              + ". These collectives are mismatched: make the ranks' counts agree");
      return true;
    }
    return false;
  }

  /** Completes a sentence that starts with the name of the rank that called {@code own}. */
  public static String describe(CollectiveCall own, int otherRank, CollectiveCall other) {
    String both = "called " + own + " where rank " + otherRank + " called " + other + ". ";
    if (!own.hasArgumentsOf(other)) {
      return both
          + "These collectives are mismatched: every rank of a communicator must make the same"
          + " calls in the same order, with the same root, operation and size";
    }
    return both
        + (own.hazard() == CollectiveCall.Hazard.TYPES_ON_GATES
            ? "On the barrier gates, type signatures that differ hang or corrupt a broadcast. Use"
                + " one type on all ranks, or set coll_tbi_use_on_bcast=0"
            : "Under coll_tuned_bcast_same_count=1, counts that differ hang or corrupt the call."
                + " Use one count on all ranks, or set it to 0");
  }
}
