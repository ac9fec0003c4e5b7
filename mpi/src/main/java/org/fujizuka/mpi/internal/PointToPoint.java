package org.fujizuka.mpi.internal;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import org.fujizuka.config.MpiCosts;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.PeerMessage.Accept;
import org.fujizuka.protocol.PeerMessage.Connect;
import org.fujizuka.protocol.PeerMessage.Eager;
import org.fujizuka.protocol.PeerMessage.Envelope;
import org.fujizuka.protocol.PeerMessage.RendezvousData;
import org.fujizuka.protocol.PeerMessage.RendezvousDone;
import org.fujizuka.protocol.PeerMessage.RendezvousReply;
import org.fujizuka.protocol.PeerMessage.RendezvousRequest;
import org.fujizuka.protocol.Stuck.Need;
import org.jspecify.annotations.Nullable;

/**
 * A rank's connections, choice of protocol and matching. It never blocks, and it sees a message
 * only when its process is inside an MPI call. What a rank rarely needs is made on first use.
 */
final class PointToPoint {
  /** A message that came before its receive. */
  private static final class Unexpected extends MatchQueue.Entry<Unexpected> {
    final Envelope envelope;

    Unexpected(Envelope envelope) {
      super(envelope.source(), envelope.tag());
      this.envelope = envelope;
    }
  }

  /** A send that waits for its connection. */
  private static final class Deferred extends MatchQueue.Entry<Deferred> {
    final Operation send;

    Deferred(Operation send) {
      super(send.peer, 0);
      this.send = send;
    }
  }

  private final Library library;
  private final Endpoint endpoint;
  private final Connections connections = new Connections();
  private final MatchQueue<Operation> posted = new MatchQueue<>();
  private final MatchQueue<Unexpected> unexpected = new MatchQueue<>();
  private final MatchQueue<Deferred> deferred = new MatchQueue<>();
  private int fastPeers;
  private @Nullable Rendezvous rendezvous;

  /** Messages that overtook an earlier one from their sender, by sender and sequence number. */
  private @Nullable Long2ObjectMap<Envelope> early;

  PointToPoint(Library library, Endpoint endpoint) {
    this.library = library;
    this.endpoint = endpoint;
  }

  void send(Operation send) {
    send.describe(endpoint.rank(), send.tag, send.buffer.bytes());
    if (endpoint.sharesNodeWith(send.peer)) {
      start(send, 0, Need.RECEIVE_IN_NODE);
      return;
    }
    int connection = connections.find(send.peer);
    int state = connections.state(connection);
    if (state >= Connections.MEMORY_SAVING) {
      startOn(connection, send);
      return;
    }
    send.need = Need.CONNECTION;
    deferred.add(new Deferred(send));
    if (state == Connections.CLOSED) {
      connections.setState(connection, Connections.CONNECTING);
      endpoint.transmit(send.peer, 0, Endpoint.ANY_TNI, new Connect(endpoint.rank()));
    }
  }

  private void startOn(int connection, Operation send) {
    int sequence = connections.countSend(connection);
    boolean fast = connections.state(connection) == Connections.FAST;
    if (!fast
        && sequence >= library.tuning().fastAfterSends()
        && fastPeers < library.tuning().maxFastPeers()) {
      connections.setState(connection, Connections.FAST);
      fastPeers++;
      fast = true;
    }
    if (!fast) {
      endpoint.spend(library.costs().memorySavingPs());
    }
    start(send, sequence, fast ? Need.RECEIVE_IN_FAST_MODE : Need.RECEIVE_IN_MEMORY_SAVING_MODE);
  }

  private void start(Operation send, int sequence, Need mode) {
    long bytes = send.buffer.bytes();
    if (bytes < eagerLimit(send.peer, mode)) {
      endpoint.spend(library.costs().copyPs(bytes));
      endpoint.transmit(
          send.peer,
          bytes,
          Endpoint.ANY_TNI,
          new Eager(endpoint.rank(), send.tag, sequence, bytes, send.read()));
      send.finish();
    } else {
      send.need = mode;
      rendezvous().request(send, sequence);
    }
    if (mode != Need.RECEIVE_IN_NODE) {
      endpoint.spend(library.costs().afterSendPs());
    }
  }

  /** The size below which a send in a mode is eager. */
  long eagerLimit(int peer, Need mode) {
    MpiCosts costs = library.costs();
    if (mode == Need.RECEIVE_IN_NODE) {
      return costs.inNodeEagerLimitBytes();
    }
    long limit = library.tuning().fixedEagerLimit();
    if (limit < 0) {
      int hops = library.routes().hops(endpoint.node(), library.placement().node(peer));
      limit = costs.eagerLimitBytes() + (long) costs.eagerLimitBytesPerHop() * hops;
    }
    return mode == Need.RECEIVE_IN_FAST_MODE
        ? limit
        : Math.min(limit, library.tuning().memorySavingEagerLimit());
  }

  void receive(Operation receive) {
    endpoint.spend(library.costs().postReceivePs());
    Unexpected waiting = unexpected.take(receive.peer, receive.tag);
    if (waiting == null) {
      posted.add(receive);
    } else {
      match(receive, waiting.envelope);
    }
  }

  void handle(PeerMessage message) {
    endpoint.spend(library.costs().receivePs());
    switch (message) {
      case Eager eager -> onEnvelope(eager);
      case Connect connect -> open(connect.source());
      case Accept accept -> open(accept.source());
      case RendezvousRequest request -> onEnvelope(request);
      case RendezvousReply reply -> rendezvous().onReply(reply);
      case RendezvousData data -> rendezvous().onData(data);
      case RendezvousDone done -> rendezvous().onDone(done);
    }
  }

  private void open(int peer) {
    int connection = connections.find(peer);
    if (connections.state(connection) == Connections.CLOSED) {
      endpoint.transmit(peer, 0, Endpoint.ANY_TNI, new Accept(endpoint.rank()));
    }
    connections.setState(connection, Connections.MEMORY_SAVING);
    for (Deferred next = deferred.take(peer, 0); next != null; next = deferred.take(peer, 0)) {
      startOn(connection, next.send);
    }
  }

  private void onEnvelope(Envelope envelope) {
    int source = envelope.source();
    if (endpoint.sharesNodeWith(source)) {
      offer(envelope);
      return;
    }
    int connection = connections.find(source);
    Envelope next = envelope;
    while (next != null && connections.admit(connection, next.sequence())) {
      offer(next);
      next = early == null ? null : early.remove(key(source, next.sequence() + 1));
    }
    if (next != null) {
      if (early == null) {
        early = new Long2ObjectOpenHashMap<>(2);
      }
      early.put(key(source, next.sequence()), next);
    }
  }

  private static long key(int source, int sequence) {
    return (long) source << Integer.SIZE | Integer.toUnsignedLong(sequence);
  }

  private void offer(Envelope envelope) {
    Operation receive = posted.take(envelope.source(), envelope.tag());
    if (receive != null) {
      match(receive, envelope);
      return;
    }
    if (envelope instanceof Eager) {
      endpoint.spend(library.costs().copyPs(envelope.bytes()));
    }
    unexpected.add(new Unexpected(envelope));
  }

  private void match(Operation receive, Envelope envelope) {
    receive.describe(envelope.source(), envelope.tag(), envelope.bytes());
    switch (envelope) {
      case Eager eager -> {
        endpoint.spend(library.costs().copyPs(eager.bytes()));
        receive.write(eager.data());
        receive.finish();
      }
      case RendezvousRequest request -> rendezvous().reply(receive, request);
    }
  }

  private Rendezvous rendezvous() {
    if (rendezvous == null) {
      rendezvous = new Rendezvous(library.costs(), endpoint);
    }
    return rendezvous;
  }
}
