package org.fujizuka.mpi.internal.transport;

import org.fujizuka.protocol.PeerMessage;

/** A message that arrived before its receive was posted. */
final class UnexpectedMessage extends MatchQueue.Entry<UnexpectedMessage> {
  final PeerMessage.Matchable message;

  UnexpectedMessage(PeerMessage.Matchable message) {
    super(message.context(), message.source(), message.tag());
    this.message = message;
  }
}
