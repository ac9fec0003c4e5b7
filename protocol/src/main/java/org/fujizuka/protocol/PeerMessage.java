package org.fujizuka.protocol;

import org.jspecify.annotations.Nullable;

/** What one rank's MPI library says to another's. A null {@code data} is a size-only payload. */
public sealed interface PeerMessage extends RankMessage {
  /** Asks for a connection. Two that cross answer each other. */
  record Connect(int source) implements PeerMessage {}

  /** Answers a {@link Connect}. */
  record Accept(int source) implements PeerMessage {}

  /** A message that a receive can match. {@code sequence} restores its sender's order. */
  sealed interface Envelope extends PeerMessage {
    int source();

    int tag();

    int sequence();

    long bytes();
  }

  /** A message that carries its payload. */
  record Eager(int source, int tag, int sequence, long bytes, byte @Nullable [] data)
      implements Envelope {}

  /** Opens a rendezvous. {@code send} and {@code receive} name the operation at each end. */
  record RendezvousRequest(int source, int tag, int sequence, long bytes, int send)
      implements Envelope {}

  /** The receive is posted: put the data through this TNI of the receiver. */
  record RendezvousReply(int send, int receive, int tni) implements PeerMessage {}

  /** The payload, which the receive is ready for. */
  record RendezvousData(int send, int receive, byte @Nullable [] data) implements PeerMessage {}

  /** The payload has arrived, so the send is over. */
  record RendezvousDone(int send) implements PeerMessage {}
}
