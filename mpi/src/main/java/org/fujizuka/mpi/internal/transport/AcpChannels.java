package org.fujizuka.mpi.internal.transport;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.function.Consumer;
import org.fujizuka.config.mpi.AcpCosts;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.endpoint.TransportConfig;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.TniMessage;
import org.fujizuka.protocol.mpi.AcpMessage;
import org.jspecify.annotations.Nullable;

/**
 * Sends and receives ACP's messages. A channel is a peer and a colour: the colour chooses the TNIs,
 * and the channel's messages keep their order.
 */
public final class AcpChannels {
  private final Endpoint endpoint;
  private @Nullable ConnectionTable channels;
  private @Nullable Long2ObjectMap<AcpMessage> outOfOrder;

  public AcpChannels(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  /** Sends from ACP's thread, when that has finished its earlier work. */
  public void send(int process, int colour, long bytes, AcpMessage body) {
    emit(process, colour, bytes, body, endpoint.clockPs());
  }

  /** Sends from the TNI at once, with no processor involved. */
  public void replyFromTni(int process, int colour, long bytes, AcpMessage body) {
    emit(process, colour, bytes, body, endpoint.nowPs());
  }

  private void emit(int process, int colour, long bytes, AcpMessage body, long atPs) {
    TransportConfig config = endpoint.config();
    int tnis = config.network().tnis();
    int sequence =
        body instanceof AcpMessage.Ordered
            ? channels().countSend(channels().find(channelOf(process, colour)))
            : -1;
    endpoint.emit(
        process,
        bytes - config.costs().headerBytes(),
        (endpoint.index() + colour) % tnis,
        (config.placement().indexOnNode(process) + colour) % tnis,
        TniMessage.Put.DIRECTLY,
        atPs,
        new PeerMessage.Global(endpoint.rank(), colour, sequence, body));
  }

  /**
   * Delivers a message and any that waited for it, or keeps it until those before it have arrived.
   */
  public void receive(PeerMessage.Global message, Consumer<AcpMessage> inOrder) {
    int channel = channelOf(message.source(), message.colour());
    int sequence = message.sequence();
    if (sequence < 0) {
      inOrder.accept(message.body());
      return;
    }
    AcpMessage next = message.body();
    while (next != null && channels().acceptInOrder(channels().find(channel), sequence)) {
      inOrder.accept(next);
      sequence++;
      next = outOfOrder == null ? null : outOfOrder.remove(Receiver.key(channel, sequence));
    }
    if (next != null) {
      outOfOrder = outOfOrder == null ? new Long2ObjectOpenHashMap<>(2) : outOfOrder;
      outOfOrder.put(Receiver.key(channel, sequence), next);
    }
  }

  private static int channelOf(int process, int colour) {
    return process * AcpCosts.MOST_COLOURS + colour;
  }

  private ConnectionTable channels() {
    if (channels == null) {
      channels = new ConnectionTable();
    }
    return channels;
  }
}
