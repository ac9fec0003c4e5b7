package org.fujizuka.mpi.internal.transport;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.statistics.Counters;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.PeerMessage.Envelope;
import org.fujizuka.protocol.PeerMessage.Matchable;
import org.fujizuka.protocol.mpi.CallSite;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.mpi.Payload;
import org.fujizuka.protocol.result.Stuck;
import org.jspecify.annotations.Nullable;

/**
 * A rank's receives. It restores each sender's order, matches, and keeps the unexpected messages.
 */
public final class Receiver {
  private final Transport transport;
  private final Endpoint endpoint;
  private final ConnectionManager peers;
  private final MatchQueue<Operation> posted = new MatchQueue<>();
  private final MatchQueue<UnexpectedMessage> unexpected = new MatchQueue<>();
  private @Nullable Operation probe;

  /** The call of {@code MPI_Finalize}, once it has been made. */
  private @Nullable CallSite closed;

  // The last message that the program has waited for.
  private int lastSource = -1;
  private int lastSequence;

  private @Nullable PeerMessage polled;

  /** Messages that overtook an earlier one from their sender, by sender and sequence number. */
  private @Nullable Long2ObjectMap<Envelope> outOfOrder;

  Receiver(Transport transport, Endpoint endpoint, ConnectionManager peers) {
    this.transport = transport;
    this.endpoint = endpoint;
    this.peers = peers;
  }

  int prefetch() {
    return posted.size() + unexpected.size();
  }

  public void post(Operation receive) {
    endpoint.spend(endpoint.config().costs().postReceivePs());
    receive.lastSend = transport.lastEagerSend();
    UnexpectedMessage waiting = unexpected.take(receive.context.id(), receive.peer, receive.tag);
    if (waiting != null) {
      accept(receive, waiting.message);
      return;
    }
    if (endpoint.config().tuning().hasty()
        && posted.peek(receive.context.id(), receive.peer, receive.tag) == null) {
      transport.rendezvous().invite(receive);
    }
    posted.add(receive);
  }

  /** Receives a message that has been taken from the unexpected ones. */
  public void accept(Operation receive, Matchable message) {
    transport.memory().addUnexpected(-heldBytes(message));
    if (message.context().use() == Context.Use.READY_SEND) {
      transport.messageFaults().cameEarly(receive, message);
    }
    receive.lastSend = transport.lastEagerSend();
    if (message instanceof PeerMessage.Eager eager
        && eager.collectives() >= 0
        && eager.source() == lastSource
        && eager.sequence() < lastSequence) {
      transport
          .messageFaults()
          .receivedLate(receive, eager, "it had waited for a later message from that rank");
    }
    match(receive, message);
  }

  /** A wildcard or a poll could have found another message, had this one been held up. */
  @SuppressWarnings("ReferenceEquality") // It must be the very message.
  void waitedFor(Operation receive, Envelope message) {
    if (receive.peer != Comm.ANY_SOURCE && message != polled) {
      lastSource = message.source();
      lastSequence = message.sequence();
    }
    polled = null;
  }

  /** {@code MPI_Iprobe} or {@code MPI_Improbe} has found a message. */
  public void foundByPoll(Operation search) {
    polled = search.answer;
  }

  /** Finishes the probe once a message that it matches is among the unexpected ones. */
  public void probe(Operation search) {
    UnexpectedMessage found = unexpected.peek(search.context.id(), search.peer, search.tag);
    probe = found == null ? search : null;
    if (found != null) {
      search.answer = found.message;
      search.finish(endpoint.clockPs());
    }
  }

  /** Takes the message that a matched probe has just found, so that no other receive gets it. */
  public void removeUnexpected(Matchable message) {
    unexpected.take(message.context().id(), message.source(), message.tag());
  }

  /** Cancels a receive if it is still unmatched, and returns whether it was. */
  public boolean cancel(Operation receive) {
    if (receive.need != Stuck.Need.MESSAGE) {
      return false;
    }
    posted.remove(receive);
    receive.finish(endpoint.clockPs());
    return true;
  }

  void onEnvelope(Envelope envelope) {
    int source = envelope.source();
    if (endpoint.sharesNodeWith(source)) {
      matchOrKeep(envelope);
      return;
    }
    ReceiveRings rings = transport.rings();
    if (rings != null) {
      rings.spendPoll(awaits(source), awaitedPeers());
      rings.consumed(envelope, peers.eagerLimit(source));
    }
    int connection = peers.find(source);
    Envelope next = envelope;
    while (next != null && peers.acceptInOrder(connection, next.sequence())) {
      peers.switchToFastIfDue(connection, next.sequence());
      matchOrKeep(next);
      next = outOfOrder == null ? null : outOfOrder.remove(key(source, next.sequence() + 1));
      connection = next == null ? connection : peers.find(source);
    }
    if (next != null) {
      if (outOfOrder == null) {
        outOfOrder = new Long2ObjectOpenHashMap<>(2);
      }
      outOfOrder.put(key(source, next.sequence()), next);
    }
  }

  private boolean awaits(int source) {
    return posted.hasPeer(source) || (probe != null && probe.peer == source);
  }

  /**
   * The number of peers that a message is awaited from. A wildcard source counts as all of them.
   */
  int awaitedPeers() {
    return posted.hasPeer(Comm.ANY_SOURCE) || (probe != null && probe.peer == Comm.ANY_SOURCE)
        ? Integer.MAX_VALUE
        : posted.peers();
  }

  public static long key(int source, int sequence) {
    return (long) source << Integer.SIZE | Integer.toUnsignedLong(sequence);
  }

  private void matchOrKeep(Envelope envelope) {
    Operation receive = posted.take(envelope.context().id(), envelope.source(), envelope.tag());
    if (receive != null) {
      match(receive, envelope);
    } else if (envelope instanceof PeerMessage.RendezvousRequest request
        && request.ifUnexpected() != null) {
      transport.rendezvous().replyWithBuffer(request);
      keep(requireNonNull(request.ifUnexpected()));
    } else {
      keep(envelope);
    }
  }

  private void keep(Envelope envelope) {
    if (!(envelope instanceof PeerMessage.RendezvousRequest)) {
      endpoint.copyFrom(envelope.source(), envelope.bytes());
    }
    unexpected.add(new UnexpectedMessage(envelope));
    transport.memory().addUnexpected(heldBytes(envelope));
    Counters counters = transport.counters();
    if (counters != null) {
      counters.holdUnexpected(unexpected.size());
    }

    reportIfClosed(envelope);
    if (closed == null && probe != null) {
      probe(probe);
    }
  }

  private long heldBytes(Matchable message) {
    return endpoint.config().costs().headerBytes()
        + (message instanceof PeerMessage.RendezvousRequest ? 0 : message.bytes());
  }

  private void match(Operation receive, Matchable message) {
    if (Mismatch.fails(transport, endpoint, receive, message)) {
      return;
    }
    endpoint.noteMatch(message);
    receive.answer = message;
    receive.truncated = message.bytes() > receive.buffer.bytes();
    if (message instanceof PeerMessage.Eager eager) {
      matchEager(receive, eager);
    } else if (message instanceof PeerMessage.RendezvousRequest request) {
      transport.rendezvous().reply(receive, request);
    } else {
      matchConfirmed(receive, (PeerMessage.Confirmed) message);
    }
  }

  private void matchEager(Operation receive, PeerMessage.Eager eager) {
    if (receive.lastSend != null) {
      transport.messageFaults().received(receive, eager, receive.lastSend);
    }
    if (eager.collectives() >= 0 && receive.collectives > eager.collectives()) {
      transport
          .messageFaults()
          .receivedLate(receive, eager, "a collective that the sender enters only after the send");
    }
    transport.copyFrom(eager.source(), receive.buffer, eager.bytes());
    finish(receive, eager.data());
  }

  private void matchConfirmed(Operation receive, PeerMessage.Confirmed confirmed) {
    endpoint.transmit(
        confirmed.source(), 0, Endpoint.ANY_TNI, new PeerMessage.RendezvousDone(confirmed.send()));
    if (confirmed.copied()) {
      transport.copyFrom(confirmed.source(), receive.buffer, confirmed.bytes());
    } else {
      transport.pack(receive.buffer);
    }
    finish(receive, confirmed.data());
  }

  private void finish(Operation receive, @Nullable Payload data) {
    Packing.write(receive.buffer, data);
    receive.finish(endpoint.clockPs());
  }

  /** The posted receive that a message would take. */
  @Nullable Operation postedFor(Matchable message) {
    return posted.peek(message.context().id(), message.source(), message.tag());
  }

  /** The oldest posted receive that names a source. */
  @Nullable Operation postedFor(int source) {
    Operation found = posted.oldest();
    while (found != null && found.peer != source) {
      found = found.newer;
    }
    return found;
  }

  /** A message from the receive's peer that it does not match. */
  @Nullable Matchable otherMessage(Operation receive) {
    UnexpectedMessage other = unexpected.peek(receive.context.id(), receive.peer, Comm.ANY_TAG);
    return other == null ? null : other.message;
  }

  /** Called when the program will post no more receives. */
  void close() {
    closed = endpoint.faults().site("MPI_Finalize");
    reportUnreceived(unexpected);
  }

  void reportUnreceived(MatchQueue<UnexpectedMessage> messages) {
    for (UnexpectedMessage left = messages.oldest(); left != null; left = left.newer) {
      reportIfClosed(left.message);
    }
  }

  void reportIfClosed(Matchable message) {
    if (closed != null) {
      transport.messageFaults().neverReceived(closed, message);
    }
  }
}
