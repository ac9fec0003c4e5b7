package org.fujizuka.actors;

import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.TniMessage;

/** All that a rank's process can see of the machine and do to it. Its times lie at or after now. */
public interface RankContext {
  int rank();

  long nowPs();

  /** Hands a transfer to one of this node's TNIs. */
  void put(int tni, long atPs, TniMessage.Put put);

  /** Sends through shared memory to the rank with that index on this node. */
  void sendInNode(int rankIndex, long arrivalPs, PeerMessage message);

  /** Asks for {@link RankProcess#wake}; {@code toPoll} if only to go on with a long, vain poll. */
  void wakeAt(long atPs, boolean toPoll);

  void exit(long atPs, int status, String cause);
}
