package org.fujizuka.mpi.internal.transport;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.IntSummaryStatistics;
import org.fujizuka.actors.statistics.RankLog;
import org.fujizuka.config.mpi.RingCosts;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.endpoint.MemoryUsage;
import org.fujizuka.mpi.internal.statistics.Counters;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.recording.TraceEvent;
import org.fujizuka.protocol.result.Stuck;
import org.jspecify.annotations.Nullable;

/**
 * One rank's side of every protocol. It handles a message only when it is given one. Parts that few
 * ranks need are made at their first use.
 */
public final class Transport {
  private final Endpoint endpoint;
  private final MemoryUsage memory;
  private final ConnectionManager peers;
  private final Sender sender;
  private final Receiver receiver;
  private @Nullable Counters counters;
  private final @Nullable ReceiveRings rings;
  private @Nullable OperationIds operationIds;
  private @Nullable Rendezvous rendezvous;
  private @Nullable DirectPuts directPuts;
  private @Nullable MessageFaults messageFaults;
  private @Nullable Long2ObjectMap<AccessHandler> windows;
  private @Nullable Operation lastEagerSend;

  public Transport(Endpoint endpoint, @Nullable Counters counters) {
    this.endpoint = endpoint;
    this.counters = counters;
    memory = new MemoryUsage(endpoint);
    RingCosts ringCosts = endpoint.config().costs().rings();
    rings = ringCosts == null ? null : new ReceiveRings(ringCosts, endpoint);
    peers = new ConnectionManager(endpoint, memory);
    sender = new Sender(this, endpoint, peers);
    receiver = new Receiver(this, endpoint, peers);
  }

  /** A synchronous send finishes only once its receive has been posted. */
  public void send(Operation send, boolean synchronous) {
    send.sends = true;
    send.synchronous = synchronous;
    RankLog log = endpoint.log();
    if (log != null) {
      log.trace(
          TraceEvent.Kind.SEND,
          endpoint.clockPs(),
          send.context,
          send.peer,
          send.tag,
          send.buffer.bytes());
    }
    lastEagerSend = null;
    sender.send(send);
  }

  /** See {@link org.fujizuka.actors.rank.RankProcess#prefetch}. */
  public int prefetch(int depth, @Nullable Object message) {
    if (depth < 2) {
      return rings == null ? 0 : 1;
    }
    int source = sourceOf(message);
    return depth == 2
        ? peers.size()
            + (memory.hasRoomForFastPeer() ? 1 : 0)
            + (endpoint.sharesNodeWith(source) ? 1 : 0)
        : receiver.prefetch() + sender.prefetch() + peers.prefetch(source);
  }

  /** The sender of a message that will look up its connection, and otherwise any rank. */
  private static int sourceOf(@Nullable Object message) {
    if (message instanceof PeerMessage.Eager eager) {
      return eager.source();
    } else if (message instanceof PeerMessage.Connect connect) {
      return connect.source();
    } else if (message instanceof PeerMessage.Accept accept) {
      return accept.source();
    }
    return message instanceof PeerMessage.RendezvousRequest request ? request.source() : 0;
  }

  public void handle(PeerMessage message) {
    if (message instanceof PeerMessage.Direct put) {
      directPuts().onPut(put);
      return;
    }
    if (!(message instanceof PeerMessage.Landed || message instanceof PeerMessage.GateOutput)) {
      endpoint.spend(endpoint.config().costs().receivePs());
    }
    if (message instanceof PeerMessage.Eager eager) {
      receiver.onEnvelope(eager);
      if (eager.fillsHalf()) {
        endpoint.putWord(eager.source(), new PeerMessage.BufferSpace(endpoint.rank()));
      }
    } else {
      handleControl(message);
    }
  }

  private void handleControl(PeerMessage message) {
    if (rings != null && !(message instanceof PeerMessage.Envelope)) {
      rings.spendPoll(true, receiver.awaitedPeers());
    }
    if (message instanceof PeerMessage.Envelope envelope) {
      receiver.onEnvelope(envelope);
    } else if (message instanceof PeerMessage.Connect connect) {
      sender.onConnection(connect.source());
    } else if (message instanceof PeerMessage.Accept accept) {
      sender.onConnection(accept.source());
    } else if (message instanceof PeerMessage.RendezvousReply reply) {
      rendezvous().onReply(reply);
    } else if (message instanceof PeerMessage.RendezvousData data) {
      rendezvous().onData(data);
    } else if (message instanceof PeerMessage.RendezvousDone done) {
      answer(done.send(), done);
    } else if (message instanceof PeerMessage.BufferSpace space) {
      sender.onSpace(space.source());
    } else {
      handleRarer(message);
    }
  }

  private void handleRarer(PeerMessage message) {
    switch (message) {
      case PeerMessage.RingSpace space -> sender.onSpace(space, requireNonNull(rings));
      case PeerMessage.ReceiveReady ready -> rendezvous().onInvitation(ready);
      case PeerMessage.Landed landed -> answer(landed.ticket(), landed);
      case PeerMessage.GateOutput output -> answer(output.ticket(), output);
      case PeerMessage.Answer answer -> answer(answer.ticket(), answer);
      case PeerMessage.Access access -> {
        endpoint.copy(access.bytes());
        handlerOf(access)
            .serve(
                access,
                (origin, bytes, answer) ->
                    endpoint.transmit(origin, bytes, Endpoint.ANY_TNI, answer));
      }
      default -> throw new IllegalStateException(message + " is no control message");
    }
  }

  private void answer(int ticket, PeerMessage answer) {
    Operation asked = operationIds().remove(ticket);
    asked.answer = answer;
    asked.finish(endpoint.clockPs());
  }

  /**
   * Does what the TNI does with a message as it arrives. Returns true if nothing is left for the
   * processor.
   */
  public boolean offload(PeerMessage message) {
    if (message instanceof PeerMessage.Direct put && put.ticket() >= 0) {
      endpoint.replyFromTni(put.source(), 0, new PeerMessage.Landed(put.ticket()));
    } else if (message instanceof PeerMessage.RendezvousData data
        && data.receive() == PeerMessage.RendezvousReply.TO_BUFFER) {
      return true;
    } else if (message instanceof PeerMessage.BufferSpace space
        && sender.deferredTo(space.source()) == null) {
      sender.onSpace(space.source());
      return true;
    } else if (message instanceof PeerMessage.RendezvousGet get) {
      rendezvous().onGet(get);
      return true;
    } else if (message instanceof PeerMessage.Access access
        && !handlerOf(access).needsProcessor(access)) {
      handlerOf(access).serve(access, endpoint::replyFromTni);
      return true;
    }
    return false;
  }

  /** The operation that a control message would advance, if it is known. */
  public @Nullable Operation operationAdvancedBy(PeerMessage message) {
    return switch (message) {
      case PeerMessage.Envelope envelope -> receiver.postedFor(envelope);
      case PeerMessage.RendezvousReply reply -> operationIds().get(reply.send());
      case PeerMessage.RendezvousData data -> operationIds().get(data.receive());
      case PeerMessage.Accept accept -> sender.deferredTo(accept.source());
      case PeerMessage.BufferSpace space -> sender.deferredTo(space.source());
      case PeerMessage.Connect connect -> {
        Operation send = sender.deferredTo(connect.source());
        yield send != null ? send : receiver.postedFor(connect.source());
      }
      default -> null;
    };
  }

  /**
   * Whether the message is a step that a rendezvous of that operation must take before its data
   * moves.
   */
  public boolean holdsUpData(PeerMessage message, Operation moved) {
    return switch (message) {
      case PeerMessage.RendezvousRequest _, PeerMessage.RendezvousReply _ -> true;
      case PeerMessage.Accept _, PeerMessage.Connect _ ->
          moved.buffer.bytes() >= peers.eagerLimit(moved.peer);
      default -> false;
    };
  }

  public void openWindow(long window, AccessHandler handler) {
    if (windows == null) {
      windows = new Long2ObjectOpenHashMap<>(1);
    }
    windows.put(window, handler);
  }

  public void closeWindow(long window) {
    requireNonNull(windows).remove(window);
  }

  private AccessHandler handlerOf(PeerMessage.Access access) {
    return requireNonNull(windows).getOrDefault(access.window(), AccessHandler.FREED);
  }

  /**
   * Records that the program has waited for this operation alone. The receives that it posts before
   * its next send then depend on it.
   */
  public void waitedFor(Operation operation) {
    if (operation.eager) {
      lastEagerSend = operation;
    } else if (operation.answer instanceof PeerMessage.Envelope message) {
      receiver.waitedFor(operation, message);
    }
  }

  /** Spends the time of one copy of a message into or out of a program's buffer. */
  public void copy(Buffer buffer, long bytes) {
    copyFrom(endpoint.rank(), buffer, bytes);
  }

  void copyFrom(int source, Buffer buffer, long bytes) {
    endpoint.copyFrom(source, bytes);
    endpoint.spend(Packing.runs(buffer) * endpoint.config().machine().collectives().blockPs());
  }

  /** How much longer the first message of a send is on its way. */
  long delayPs(Operation send) {
    return send.toNewPeer ? endpoint.config().machine().collectives().messages().newPeerPs() : 0;
  }

  /** Spends the extra time of a transfer from buffer to buffer if the type has gaps. */
  public void pack(Buffer buffer) {
    if (!Packing.isDense(buffer)) {
      copy(buffer, buffer.bytes());
    }
  }

  /** What an unfinished operation waits for. */
  public Stuck stuck(String call, Operation operation) {
    if (operation.step != null && !operation.step.isDone()) {
      return stuck(call, operation.step);
    }
    Stuck.Need need = requireNonNull(operation.need);
    int peer =
        operation.answer instanceof PeerMessage.Matchable request
            ? request.source()
            : operation.peer;
    boolean own = operation.context.use() != Context.Use.LIBRARY;
    PeerMessage.Matchable held =
        own && need == Stuck.Need.MESSAGE ? receiver.otherMessage(operation) : null;
    return new Stuck(
        endpoint.rank(),
        call,
        need,
        peer,
        own ? operation.tag : -1,
        operation.buffer.bytes(),
        peer < 0 ? 0 : peers.eagerLimit(peer, need),
        held == null
            ? null
            : new Stuck.Held(
                held.tag(), endpoint.faults().side(held.source(), held.context().site("MPI_Send"))),
        operation.context.call(),
        "");
  }

  /** {@code MPI_Finalize}. */
  public void close() {
    receiver.close();
    if (directPuts != null) {
      directPuts.close();
    }
    if (windows != null) {
      windows.values().forEach(AccessHandler::onFinalize);
    }
    peers.reportSavingPeers();
  }

  public IntSummaryStatistics hopsOfConnections() {
    return peers
        .peers()
        .map(peer -> endpoint.config().hops(endpoint.rank(), peer))
        .summaryStatistics();
  }

  public int connections() {
    return peers.size();
  }

  public long coldSends() {
    return peers.coldSends();
  }

  public Receiver receiver() {
    return receiver;
  }

  public MemoryUsage memory() {
    return memory;
  }

  /** Null unless statistics are wanted. */
  public @Nullable Counters counters() {
    return counters;
  }

  /** Returns the counters. If no statistics are wanted, they count from the first call on. */
  public Counters startCounting() {
    if (counters == null) {
      counters = new Counters();
      counters.setCollecting(true);
    }
    return counters;
  }

  /** Null for a library that has connections instead. */
  @Nullable ReceiveRings rings() {
    return rings;
  }

  @Nullable Operation lastEagerSend() {
    return lastEagerSend;
  }

  public OperationIds operationIds() {
    if (operationIds == null) {
      operationIds = new OperationIds();
    }
    return operationIds;
  }

  public DirectPuts directPuts() {
    if (directPuts == null) {
      directPuts = new DirectPuts(this, endpoint);
    }
    return directPuts;
  }

  Rendezvous rendezvous() {
    if (rendezvous == null) {
      rendezvous = new Rendezvous(this, endpoint, peers);
    }
    return rendezvous;
  }

  MessageFaults messageFaults() {
    if (messageFaults == null) {
      messageFaults = new MessageFaults(endpoint, peers);
    }
    return messageFaults;
  }
}
