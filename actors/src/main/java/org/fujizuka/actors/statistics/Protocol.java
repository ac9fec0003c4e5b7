package org.fujizuka.actors.statistics;

import java.util.Locale;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.RankMessage;
import org.fujizuka.protocol.StorageMessage;
import org.fujizuka.protocol.UtofuMessage;
import org.fujizuka.protocol.mpi.AcpMessage;

/** The kinds of message that cross the emulated network. */
public enum Protocol {
  /** Sets up a connection between two ranks. */
  CONNECTION,
  /** Data that is sent without waiting for its receive. */
  EAGER,
  /** A rendezvous's request, reply or completion. */
  RENDEZVOUS_CONTROL,
  /** A rendezvous's data. */
  RENDEZVOUS_DATA,
  /** A put by one of Fujitsu's Tofu algorithms, or its acknowledgement. */
  DIRECT,
  /** An access to a window or through uTofu, or its answer. */
  ONE_SIDED,
  /** A signal between barrier gates. */
  GATE,
  /** A request to a storage server, or its answer. */
  STORAGE,
  /** An eager message that fits into its header. */
  SHORT,
  /** A receiver's request to read a rendezvous's data. */
  RENDEZVOUS_GET,
  /** Tells a sender that a receive buffer or ring has room again. */
  RING_SPACE,
  /** The data of an ACP copy. */
  ACP_DATA,
  /** Work for another rank's ACP thread. */
  ACP_COMMAND,
  /** An ACP atomic operation that the TNI carries out. */
  ACP_ATOMIC,
  /** Any other message of ACP. */
  ACP_CONTROL;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether it only opens or ends a transfer, or makes room for one. */
  boolean isHandshake() {
    return this == CONNECTION
        || this == RENDEZVOUS_CONTROL
        || this == RENDEZVOUS_GET
        || this == RING_SPACE;
  }

  public static Protocol of(Message message) {
    if (message instanceof PeerMessage.Eager eager) {
      return eager.inHeader() ? SHORT : EAGER;
    } else if (message instanceof PeerMessage.Connect || message instanceof PeerMessage.Accept) {
      return CONNECTION;
    } else if (message instanceof PeerMessage.RendezvousRequest
        || message instanceof PeerMessage.RendezvousReply
        || message instanceof PeerMessage.RendezvousDone
        || message instanceof PeerMessage.ReceiveReady) {
      return RENDEZVOUS_CONTROL;
    } else if (message instanceof PeerMessage.RendezvousData) {
      return RENDEZVOUS_DATA;
    }
    return ofRarer(message);
  }

  private static Protocol ofRarer(Message message) {
    if (message instanceof RankMessage.Stamped stamped) {
      return of(stamped.body());
    }
    if (!(message instanceof PeerMessage toRank)) {
      return message instanceof StorageMessage
          ? STORAGE
          : message instanceof UtofuMessage ? ONE_SIDED : GATE;
    }
    return switch (toRank) {
      case PeerMessage.RendezvousGet _ -> RENDEZVOUS_GET;
      case PeerMessage.RingSpace _, PeerMessage.BufferSpace _ -> RING_SPACE;
      case PeerMessage.Global global -> of(global.body());
      case PeerMessage.Confirmed confirmed -> confirmed.copied() ? EAGER : RENDEZVOUS_DATA;
      case PeerMessage.Direct _, PeerMessage.Landed _ -> DIRECT;
      case PeerMessage.Access _, PeerMessage.Answer _ -> ONE_SIDED;
      case PeerMessage.GateOutput _ -> GATE;
      default -> throw new IllegalArgumentException("no protocol has " + message);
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
