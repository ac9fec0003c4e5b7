package org.fujizuka.mpi.internal.transport;

import org.fujizuka.protocol.PeerMessage;

/** A message that came before its receive. */
final class Arrival extends MatchQueue.Entry<Arrival> {
  final PeerMessage.Matchable message;

  Arrival(PeerMessage.Matchable message) {
    super(message.context(), message.source(), message.tag());
    this.message = message;
  }
}
