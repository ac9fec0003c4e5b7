package org.fujizuka.actors;

import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.StorageMessage;

/** The kinds of message that cross the emulated network. */
public enum Protocol {
  CONNECTION,
  EAGER,
  RENDEZVOUS_CONTROL,
  RENDEZVOUS_DATA,
  DIRECT,
  ONE_SIDED,
  GATE,
  STORAGE;

  static Protocol of(Message message) {
    if (!(message instanceof PeerMessage toRank)) {
      return message instanceof StorageMessage ? STORAGE : GATE;
    }
    return switch (toRank) {
      case PeerMessage.Eager _ -> EAGER;
      case PeerMessage.Connect _, PeerMessage.Accept _ -> CONNECTION;
      case PeerMessage.RendezvousRequest _,
          PeerMessage.RendezvousReply _,
          PeerMessage.RendezvousDone _,
          PeerMessage.ReceiveReady _ ->
          RENDEZVOUS_CONTROL;
      case PeerMessage.RendezvousData _ -> RENDEZVOUS_DATA;
      case PeerMessage.Confirmed confirmed -> confirmed.copied() ? EAGER : RENDEZVOUS_DATA;
      case PeerMessage.Direct _, PeerMessage.Landed _ -> DIRECT;
      case PeerMessage.Access _, PeerMessage.Answer _ -> ONE_SIDED;
      case PeerMessage.GateOutput _ -> GATE;
    };
  }
}
