package org.fujizuka.mpi.internal.transport;

import org.fujizuka.config.mpi.CollectiveCosts;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.protocol.PeerMessage.Direct;
import org.fujizuka.protocol.TniMessage;
import org.fujizuka.protocol.result.Stuck;

/** The puts of the Tofu collectives: from buffer to buffer, with no connection and no handshake. */
public final class DirectPuts {
  private final Transport transport;
  private final Endpoint endpoint;
  private final CollectiveCosts.Puts costs;
  private final MatchQueue<Operation> expected = new MatchQueue<>();
  private final MatchQueue<UnexpectedMessage> unexpected = new MatchQueue<>();

  DirectPuts(Transport transport, Endpoint endpoint) {
    this.transport = transport;
    this.endpoint = endpoint;
    costs = endpoint.config().machine().collectives().puts();
  }

  /**
   * Starts a put. It finishes when the data has left, or if {@code confirmed} when it has arrived.
   */
  public void put(Operation put, int tni, boolean confirmed) {
    endpoint.spend(costs.putPs());
    long bytes = put.buffer.bytes();
    int bothTnis = tni % endpoint.config().tuning().tnis();
    endpoint.emit(
        put.peer,
        bytes,
        bothTnis,
        bothTnis,
        TniMessage.Put.DIRECTLY,
        endpoint.clockPs(),
        new Direct(
            endpoint.rank(),
            put.context,
            put.tag,
            bytes,
            Packing.payload(put.buffer),
            confirmed ? transport.operationIds().register(put) : -1));
    if (confirmed) {
      put.need = Stuck.Need.COLLECTIVE;
    } else {
      put.finish(
          endpoint.clockPs()
              + (endpoint.sharesNodeWith(put.peer)
                  ? 0
                  : endpoint.config().network().wirePs(bytes)));
    }
  }

  public void expect(Operation receive) {
    UnexpectedMessage early = unexpected.take(receive.context.id(), receive.peer, receive.tag);
    if (early == null) {
      expected.add(receive);
    } else {
      match(receive, (Direct) early.message);
    }
  }

  void onPut(Direct put) {
    Operation receive = expected.take(put.context().id(), put.source(), put.tag());
    if (receive == null) {
      unexpected.add(new UnexpectedMessage(put));
      transport.receiver().reportIfClosed(put);
    } else {
      match(receive, put);
    }
  }

  void close() {
    transport.receiver().reportUnreceived(unexpected);
  }

  private void match(Operation receive, Direct put) {
    if (!Mismatch.fails(transport, endpoint, receive, put)) {
      endpoint.noteMatch(put);
      endpoint.spend(costs.arrivalPs());
      if (endpoint.sharesNodeWith(put.source())) {
        CollectiveCosts.Memory memory = endpoint.config().machine().collectives().memory();
        endpoint.copyFrom(put.source(), put.bytes(), memory.fromPeerPsPerByte(put.bytes()));
      }
      Packing.write(receive.buffer, put.data());
      receive.answer = put;
      receive.finish(endpoint.clockPs());
    }
  }
}
