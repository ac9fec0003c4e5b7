package org.fujizuka.mpi.internal;

import java.util.List;
import java.util.Optional;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.ProbedMessage;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.Status;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.mpi.internal.transport.Receiver;
import org.fujizuka.protocol.PeerMessage;

/** A look for a message that has come and has no receive yet. */
public final class Probe implements ProbedMessage {
  private final Seat seat;
  private final Operation look;
  private boolean received;

  private Probe(Seat seat, String call, int source, int tag) {
    seat.check(call, source, tag, false);
    this.seat = seat;
    look =
        source == Comm.PROC_NULL
            ? Seat.FINISHED
            : seat.matching(seat.context, Operation.NOTHING, source, tag);
  }

  /** A matched probe sets its message aside. */
  static Probe await(Seat seat, String call, int source, int tag, boolean matched) {
    Probe probe = new Probe(seat, call, source, tag);
    probe.finds();
    seat.process.waits().await(call, probe.look);
    return probe.found(matched);
  }

  static Optional<Probe> poll(Seat seat, String call, int source, int tag, boolean matched) {
    Probe probe = new Probe(seat, call, source, tag);
    return seat.process.waits().poll(call, List.of(probe.look), probe::finds)
        ? Optional.of(probe.found(matched))
        : Optional.empty();
  }

  private Receiver receiver() {
    return seat.process.transport().receiver();
  }

  private boolean finds() {
    if (!look.isDone()) {
      receiver().probe(look);
    }
    return look.isDone();
  }

  private Probe found(boolean matched) {
    if (matched && look.answer() instanceof PeerMessage.Matchable message) {
      receiver().setAside(message);
    }
    return this;
  }

  @Override
  public Status status() {
    return Receipt.seen(seat, look);
  }

  @Override
  public Status recv(Buffer buffer) {
    Operation receive = start("MPI_Mrecv", buffer);
    seat.process.waits().await("MPI_Mrecv", receive);
    return Receipt.received("MPI_Mrecv", seat, receive);
  }

  @Override
  public Request irecv(Buffer buffer) {
    ReceiveHandle handle = new ReceiveHandle(seat, "MPI_Imrecv");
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
    if (!(look.answer() instanceof PeerMessage.Matchable message)) {
      return Seat.FINISHED;
    }
    Operation receive =
        new Operation(seat.context, Seat.required(buffer), message.source(), message.tag());
    seat.process.endpoint().spend(seat.process.endpoint().fabric().costs().postReceivePs());
    receiver().accept(receive, message);
    return receive;
  }
}
