package org.fujizuka.protocol;

import org.fujizuka.protocol.recording.Stamp;

/** What a rank actor receives. */
public sealed interface RankMessage extends Message
    permits RankMessage.Signal, RankMessage.Stamped, PeerMessage, UtofuMessage, FileResult {
  /**
   * A message of a recorded launch.
   *
   * @param alonePs the time that it would take if nothing else used the network
   */
  record Stamped(PeerMessage body, Stamp stamp, long alonePs) implements RankMessage {}

  /** The messages that carry nothing. */
  enum Signal implements RankMessage {
    /** From the node: run the program. */
    START,
    /** From the rank itself: virtual time has reached its clock. */
    WAKE,
    /** The same for a rank whose polls have long been failing. It does not count as progress. */
    WAKE_TO_POLL,
    /** From the node, which has run out of memory: go no further. */
    KILL,
    /** From the partition, after a hang: report what the rank waits for. */
    INQUIRE,
    /** From PJM: SIGXCPU, since the job is at its limit. */
    AT_LIMIT,
    /** From PJM: SIGTERM, since another job needs the nodes. */
    TERMINATE,
    /** From the rank itself: a wait for its memory to change may be over. */
    RECHECK
  }
}
