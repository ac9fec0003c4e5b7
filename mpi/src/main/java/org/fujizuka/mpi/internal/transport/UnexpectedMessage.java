package org.fujizuka.mpi.internal.transport;

import org.fujizuka.protocol.PeerMessage;

/** A message that came before its receive. */
final class UnexpectedMessage extends MatchQueue.Entry<UnexpectedMessage> {
  final PeerMessage.Matchable message;

  UnexpectedMessage(PeerMessage.Matchable message) {
    super(message.context(), message.source(), message.tag());
    this.message = message;
  }
}
