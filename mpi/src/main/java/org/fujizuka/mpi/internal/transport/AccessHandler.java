package org.fujizuka.mpi.internal.transport;

import org.fujizuka.protocol.PeerMessage;

/** Serves the one-sided accesses that arrive for one window. */
public interface AccessHandler {
  /** Sends an answer, with so many bytes of payload, to the origin of an access. */
  @FunctionalInterface
  interface Answers {
    void send(int origin, long bytes, PeerMessage.Answer answer);
  }

  void serve(PeerMessage.Access access, Answers answers);
}
