package org.fujizuka.mpi.internal.transport;

import static java.util.Objects.requireNonNull;

import org.fujizuka.config.mpi.MpiCosts;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.statistics.Counters;
import org.fujizuka.mpi.internal.statistics.Row;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.result.Stuck.Need;
import org.jspecify.annotations.Nullable;

/** A rank's sends. It holds them until their connection is open, and chooses the protocol. */
final class Sender {
  private static final Context ANY = Context.of(0, Context.Use.LIBRARY);

  /** A send that waits for its connection, or for space in the peer's buffer or ring. */
  private static final class Deferred extends MatchQueue.Entry<Deferred> {
    final Operation send;

    Deferred(Operation send) {
      super(ANY, send.peer, 0);
      this.send = send;
    }
  }

  private final Transport transport;
  private final Endpoint endpoint;
  private final ConnectionManager peers;
  private final MpiCosts costs;

  /** Null while no send waits, which is nearly always. */
  private @Nullable MatchQueue<Deferred> deferred;

  private int sendsInNode;

  Sender(Transport transport, Endpoint endpoint, ConnectionManager peers) {
    this.transport = transport;
    this.endpoint = endpoint;
    this.peers = peers;
    costs = endpoint.config().costs();
  }

  int prefetch() {
    return deferred == null ? 0 : deferred.size();
  }

  void send(Operation send) {
    if (endpoint.sharesNodeWith(send.peer)) {
      if (send.peer == endpoint.rank()) {
        transport.memory().sentToSelf();
      }
      send.sequence = sendsInNode++;
      start(send, Need.RECEIVE_IN_NODE);
      return;
    }
    ReceiveRings rings = transport.rings();
    if (rings != null) {
      sendToRing(send, rings);
      return;
    }
    int connection = peers.find(send.peer);
    if (peers.state(connection) < ConnectionTable.MEMORY_SAVING) {
      defer(send, Need.CONNECTION);
      peers.connect(connection, send.peer);
    } else if (peers.isFull(connection)) {
      defer(send, Need.PROGRESS);
    } else {
      start(send, peers.beginSend(connection, send));
    }
  }

  private void sendToRing(Operation send, ReceiveRings rings) {
    if (deferredTo(send.peer) != null || !enterRing(send, rings)) {
      defer(send, Need.PROGRESS);
    }
  }

  private void defer(Operation send, Need need) {
    send.need = need;
    deferred = deferred == null ? new MatchQueue<>() : deferred;
    deferred.add(new Deferred(send));
  }

  private void removeDeferredTo(int peer) {
    requireNonNull(deferred).take(ANY.id(), peer, 0);
    deferred = deferred.size() == 0 ? null : deferred;
  }

  /** Returns false if the peer's ring is too full. */
  private boolean enterRing(Operation send, ReceiveRings rings) {
    long bytes = send.buffer.bytes();
    boolean carried =
        bytes < peers.eagerLimit(send.peer) && (send.synchronous || !rings.fitsHeader(send.buffer));
    if (!rings.reserve(send.peer, carried ? bytes : 0)) {
      return false;
    }
    int connection = peers.find(send.peer);
    peers.setState(connection, ConnectionTable.FAST);
    start(send, peers.beginSend(connection, send));
    return true;
  }

  void onSpace(PeerMessage.RingSpace space, ReceiveRings rings) {
    rings.onSpace(space);
    Operation next = deferredTo(space.source());
    while (next != null && enterRing(next, rings)) {
      removeDeferredTo(space.source());
      next = deferredTo(space.source());
    }
  }

  void onConnection(int peer) {
    peers.open(peer);
    sendDeferred(peer);
  }

  void onSpace(int peer) {
    peers.freeHalf(peers.find(peer));
    sendDeferred(peer);
  }

  private void sendDeferred(int peer) {
    for (Operation next = deferredTo(peer); next != null; next = deferredTo(peer)) {
      if (peers.isFull(peers.find(peer))) {
        next.need = Need.PROGRESS;
        return;
      }
      removeDeferredTo(peer);
      send(next);
    }
  }

  /** The oldest send that waits to leave for the peer. */
  @Nullable Operation deferredTo(int peer) {
    Deferred first = deferred == null ? null : deferred.peek(ANY.id(), peer, 0);
    return first == null ? null : first.send;
  }

  private void start(Operation send, Need mode) {
    long bytes = send.buffer.bytes();
    long afterPs = mode == Need.RECEIVE_IN_NODE ? 0 : costs.afterSendPs();
    boolean fits = bytes < peers.eagerLimit(send.peer, mode);
    boolean invited =
        endpoint.config().tuning().hasty() && transport.rendezvous().takeInvitation(send);
    boolean exceedsSlot =
        mode == Need.RECEIVE_IN_MEMORY_SAVING_MODE
            && bytes >= endpoint.config().tuning().savingSlotLimit();
    count(send, fits && !exceedsSlot);
    if (!fits || exceedsSlot) {
      // Timings show a rendezvous from one slot on, but not that it waits for the receive.
      send.eager = fits && !send.synchronous;
      send.need = send.synchronous ? Need.RECEIVE : fits ? Need.PROGRESS : mode;
      transport.rendezvous().start(send, invited, send.eager ? eager(send, false, false) : null);
      endpoint.spend(afterPs);
    } else {
      sendEagerly(send, afterPs);
    }
  }

  private void sendEagerly(Operation send, long afterPs) {
    long bytes = send.buffer.bytes();
    transport.copy(send.buffer, bytes);
    ReceiveRings rings = transport.rings();
    boolean inHeader = rings != null && !send.synchronous && rings.fitsHeader(send.buffer);
    long leftPs =
        endpoint.transmit(
            send.peer,
            inHeader ? 0 : bytes,
            Endpoint.ANY_TNI,
            transport.delayPs(send),
            send.synchronous
                ? new PeerMessage.Confirmed(
                    endpoint.rank(),
                    send.context,
                    send.tag,
                    send.sequence,
                    bytes,
                    Packing.payload(send.buffer),
                    transport.operationIds().register(send),
                    true)
                : eager(
                    send,
                    inHeader,
                    rings == null
                        && !endpoint.sharesNodeWith(send.peer)
                        && peers.takeSpace(send.peer, bytes)));
    endpoint.spend(afterPs);
    if (send.synchronous) {
      send.need = Need.RECEIVE;
    } else {
      send.eager = true;
      send.finish(leftPs + afterPs);
    }
  }

  private PeerMessage.Eager eager(Operation send, boolean inHeader, boolean fillsHalf) {
    return new PeerMessage.Eager(
        endpoint.rank(),
        send.context,
        send.tag,
        send.sequence,
        send.collectives,
        send.buffer.bytes(),
        Packing.payload(send.buffer),
        inHeader,
        fillsHalf);
  }

  private void count(Operation send, boolean eager) {
    Counters counters = transport.counters();
    if (counters != null && send.context.use() != Context.Use.LIBRARY) {
      counters.countSend(
          endpoint.config().hops(endpoint.rank(), send.peer),
          send.buffer.bytes(),
          send.context.use() == Context.Use.EXTENDED
              ? Row.PERSISTENT_EXTENDED
              : eager ? Row.EAGER : Row.RENDEZVOUS);
    }
  }
}
