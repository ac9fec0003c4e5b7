package org.fujizuka.mpi.internal;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import org.fujizuka.config.MpiCosts;
import org.fujizuka.protocol.PeerMessage.RendezvousData;
import org.fujizuka.protocol.PeerMessage.RendezvousDone;
import org.fujizuka.protocol.PeerMessage.RendezvousReply;
import org.fujizuka.protocol.PeerMessage.RendezvousRequest;
import org.fujizuka.protocol.Stuck;

/**
 * Both ends of a rank's rendezvous transfers: request, reply once the receive is posted, the data
 * from buffer to buffer, and done.
 */
final class Rendezvous {
  private final MpiCosts costs;
  private final Endpoint endpoint;
  private final Int2ObjectMap<Operation> open = new Int2ObjectOpenHashMap<>(2);
  private int nextId;

  /** Receives whose data is awaited. Each takes the next TNI, so that they can overlap. */
  private int incoming;

  private int nextTni;

  Rendezvous(MpiCosts costs, Endpoint endpoint) {
    this.costs = costs;
    this.endpoint = endpoint;
  }

  void request(Operation send, int sequence) {
    endpoint.transmit(
        send.peer,
        0,
        Endpoint.ANY_TNI,
        new RendezvousRequest(
            endpoint.rank(), send.tag, sequence, send.buffer.bytes(), register(send, send.peer)));
  }

  void reply(Operation receive, RendezvousRequest request) {
    receive.need = Stuck.Need.PROGRESS;
    nextTni = incoming++ == 0 ? 0 : nextTni + 1;
    int id = register(receive, request.source());
    endpoint.transmit(
        request.source(),
        0,
        Endpoint.ANY_TNI,
        new RendezvousReply(request.send(), id, endpoint.tni(nextTni)));
  }

  private int register(Operation operation, int peer) {
    if (!endpoint.sharesNodeWith(peer)) {
      endpoint.spend(costs.registerPs());
    }
    open.put(nextId, operation);
    return nextId++;
  }

  void onReply(RendezvousReply reply) {
    Operation send = open.get(reply.send());
    send.need = Stuck.Need.PROGRESS;
    endpoint.transmit(
        send.peer,
        send.buffer.bytes(),
        reply.tni(),
        new RendezvousData(reply.send(), reply.receive(), send.read()));
  }

  void onData(RendezvousData data) {
    Operation receive = open.remove(data.receive());
    incoming--;
    if (endpoint.sharesNodeWith(receive.source())) {
      endpoint.spend(costs.copyPs(receive.bytes()));
    }
    receive.write(data.data());
    endpoint.transmit(receive.source(), 0, Endpoint.ANY_TNI, new RendezvousDone(data.send()));
    receive.finish();
  }

  void onDone(RendezvousDone done) {
    open.remove(done.send()).finish();
  }
}
