package org.fujizuka.mpi.internal;

import static java.util.Objects.requireNonNull;

import org.fujizuka.actors.RankContext;
import org.fujizuka.config.Network;
import org.fujizuka.config.Picos;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.TniMessage;
import org.jspecify.annotations.Nullable;

/** A rank's clock, and its way to other ranks: shared memory inside its node, and TNIs beyond. */
final class Endpoint {
  /** Lets the sender choose the receiving TNI. */
  static final int ANY_TNI = -1;

  private final Library library;
  private final RankContext context;
  private final int rank;
  private final int node;
  private final int index;

  /** It runs ahead of virtual time while the rank does things that no other actor can see. */
  private long clockPs;

  // When this rank expects its own transfers to have left its first TNI, and the others.
  private long firstFreePs;
  private long @Nullable [] otherFreePs;

  Endpoint(Library library, RankContext context) {
    this.library = library;
    this.context = context;
    rank = context.rank();
    node = library.placement().node(rank);
    index = library.placement().indexOnNode(rank);
  }

  int rank() {
    return rank;
  }

  int node() {
    return node;
  }

  long clockPs() {
    return clockPs;
  }

  void spend(long picos) {
    clockPs = Math.min(Picos.NEVER, clockPs + picos);
  }

  void catchUp() {
    clockPs = Math.max(clockPs, context.nowPs());
  }

  boolean sharesNodeWith(int peer) {
    return library.placement().node(peer) == node;
  }

  /** The TNI that this rank uses at a position of its order of preference. */
  int tni(int choice) {
    return (index + choice % library.tuning().tnis()) % library.network().tnis();
  }

  /** Spends the time of a send, and sends a message with this much payload. */
  void transmit(int peer, long payloadBytes, int receivingTni, PeerMessage message) {
    spend(library.costs().sendPs());
    int peerNode = library.placement().node(peer);
    int peerIndex = library.placement().indexOnNode(peer);
    if (peerNode == node) {
      context.sendInNode(peerIndex, clockPs + library.costs().inNodePs(), message);
      return;
    }
    Network network = library.network();
    long bytes = payloadBytes + library.costs().headerBytes();
    int choice = chooseTni(network.wirePs(bytes));
    int remote = receivingTni == ANY_TNI ? (peerIndex + choice) % network.tnis() : receivingTni;
    context.put(
        tni(choice), clockPs, new TniMessage.Put(peerNode, remote, peerIndex, bytes, message));
  }

  /** The first TNI that this rank has not kept busy, or else the one that is free soonest. */
  private int chooseTni(long wirePs) {
    int best = 0;
    long bestPs = Math.max(clockPs, firstFreePs);
    if (bestPs > clockPs) {
      if (otherFreePs == null) {
        otherFreePs = new long[library.tuning().tnis()];
      }
      for (int choice = 1; choice < otherFreePs.length; choice++) {
        if (Math.max(clockPs, otherFreePs[choice]) < bestPs) {
          best = choice;
          bestPs = Math.max(clockPs, otherFreePs[choice]);
        }
      }
    }
    long freePs = Math.min(Picos.NEVER, bestPs + wirePs);
    if (best == 0) {
      firstFreePs = freePs;
    } else {
      requireNonNull(otherFreePs)[best] = freePs;
    }
    return best;
  }
}
