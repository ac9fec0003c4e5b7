package org.fujizuka.actors.statistics;

import java.util.Locale;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.StorageMessage;
import org.fujizuka.protocol.mpi.AcpMessage;

/** The kinds of message that cross the emulated network. */
public enum Protocol {
  CONNECTION,
  EAGER,
  RENDEZVOUS_CONTROL,
  RENDEZVOUS_DATA,
  DIRECT,
  ONE_SIDED,
  GATE,
  STORAGE,
  SHORT,
  RENDEZVOUS_GET,
  RING_SPACE,
  ACP_DATA,
  ACP_COMMAND,
  ACP_ATOMIC,
  ACP_CONTROL;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static Protocol of(Message message) {
    if (!(message instanceof PeerMessage toRank)) {
      return message instanceof StorageMessage ? STORAGE : GATE;
    }
    return switch (toRank) {
      case PeerMessage.Eager eager -> eager.inHeader() ? SHORT : EAGER;
      case PeerMessage.RendezvousGet _ -> RENDEZVOUS_GET;
      case PeerMessage.RingSpace _ -> RING_SPACE;
      case PeerMessage.Global global -> of(global.body());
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

  private static Protocol of(AcpMessage message) {
    return switch (message) {
      case AcpMessage.Put _, AcpMessage.Fetched _ -> ACP_DATA;
      case AcpMessage.Delegation _ -> ACP_COMMAND;
      case AcpMessage.Atomic atomic -> atomic.byThread() ? ACP_COMMAND : ACP_ATOMIC;
      default -> ACP_CONTROL;
    };
  }
}
