package org.fujizuka.actors;

import org.fujizuka.protocol.PeerMessage;

/** The kinds of message that cross the emulated network. */
public enum Protocol {
  CONNECTION,
  EAGER,
  RENDEZVOUS_CONTROL,
  RENDEZVOUS_DATA;

  public static Protocol of(PeerMessage message) {
    return switch (message) {
      case PeerMessage.Eager _ -> EAGER;
      case PeerMessage.Connect _, PeerMessage.Accept _ -> CONNECTION;
      case PeerMessage.RendezvousRequest _,
          PeerMessage.RendezvousReply _,
          PeerMessage.RendezvousDone _ ->
          RENDEZVOUS_CONTROL;
      case PeerMessage.RendezvousData _ -> RENDEZVOUS_DATA;
    };
  }
}
