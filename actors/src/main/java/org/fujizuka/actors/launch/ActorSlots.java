package org.fujizuka.actors.launch;

import org.fujizuka.config.hardware.Network;
import org.fujizuka.protocol.TniMessage;

/**
 * The slot numbers of a node's actors: first the node itself, then its TNIs, then its ranks. The
 * storage servers and the gates are at the top of the range.
 */
public final class ActorSlots {
  public static final int NODE = 0;

  /** Server {@code n} of a node has this slot plus {@code n}. */
  public static final int SERVERS = 0xf000;

  /** All of a node's gates share this slot, and are told apart by their barrier network. */
  public static final int GATE = 0xffff;

  /** The server number of the LLIO client, which runs in the node's own actor. */
  public static final int LLIO_CLIENT = 0;

  private ActorSlots() {}

  public static int tni(int tni) {
    return 1 + tni;
  }

  /** The slot of the rank with this index on its node. */
  public static int rank(Network network, int index) {
    return 1 + network.tnis() + index;
  }

  public static int server(int number) {
    return number == LLIO_CLIENT ? NODE : SERVERS + number;
  }

  /** The slot of the TNI or the gate that a transfer arrives at. */
  public static int receiverOf(TniMessage.Put put) {
    return put.tni() == TniMessage.Put.TO_GATE ? GATE : tni(put.tni());
  }
}
