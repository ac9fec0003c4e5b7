package org.fujizuka.mpi.internal.pointtopoint;

import java.util.List;
import java.util.Optional;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.ProbedMessage;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.Status;
import org.fujizuka.mpi.internal.request.MessageStatus;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.mpi.internal.transport.Receiver;
import org.fujizuka.protocol.PeerMessage;

/** A look for a message that has come and has no receive yet. */
public final class Probe implements ProbedMessage {
  private final CommState seat;
  private final Operation operation;
  private boolean received;

  private Probe(CommState seat, String call, int source, int tag) {
    seat.check(call, source, tag, false);
    this.seat = seat;
    operation =
        source == Comm.PROC_NULL
            ? CommState.FINISHED
            : seat.matching(seat.context, Operation.NOTHING, source, tag);
  }

  /** A matched probe sets its message aside. */
  static Probe await(CommState seat, String call, int source, int tag, boolean matched) {
    Probe probe = new Probe(seat, call, source, tag);
    probe.search();
    seat.process.waits().await(call, probe.operation);
    return probe.found(matched);
  }

  static Optional<Probe> poll(CommState seat, String call, int source, int tag, boolean matched) {
    Probe probe = new Probe(seat, call, source, tag);
    return seat.process.waits().poll(call, List.of(probe.operation), probe::search)
        ? Optional.of(probe.found(matched))
        : Optional.empty();
  }

  private Receiver receiver() {
    return seat.process.transport().receiver();
  }

  private boolean search() {
    if (!operation.isDone()) {
      receiver().probe(operation);
    }
    return operation.isDone();
  }

  private Probe found(boolean matched) {
    if (matched && operation.answer() instanceof PeerMessage.Matchable message) {
      receiver().removeUnexpected(message);
    }
    return this;
  }

  @Override
  public Status status() {
    return MessageStatus.of(seat, operation);
  }

  @Override
  public Status recv(Buffer buffer) {
    Operation receive = start("MPI_Mrecv", buffer);
    seat.process.waits().await("MPI_Mrecv", receive);
    return MessageStatus.received("MPI_Mrecv", seat, receive);
  }

  @Override
  public Request irecv(Buffer buffer) {
    ReceiveRequest handle = new ReceiveRequest(seat, "MPI_Imrecv");
    handle.begin(start("MPI_Imrecv", buffer));
    return handle;
  }

  private Operation start(String call, Buffer buffer) {
    seat.process.enter(call);
    if (received) {
      throw new MpiException(
          call + ": the message has been received (MPI_ERR_REQUEST). Probe again");
    }
    received = true;
    if (!(operation.answer() instanceof PeerMessage.Matchable message)) {
      return CommState.FINISHED;
    }
    Operation receive =
        new Operation(seat.context, CommState.required(buffer), message.source(), message.tag());
    seat.process.endpoint().spend(seat.process.endpoint().config().costs().postReceivePs());
    receiver().accept(receive, message);
    return receive;
  }
}
