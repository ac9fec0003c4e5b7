package org.fujizuka.mpi.internal.pointtopoint;

import java.util.Optional;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.PersistentRequest;
import org.fujizuka.mpi.ProbedMessage;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.SendMode;
import org.fujizuka.mpi.Status;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.request.MessageStatus;
import org.fujizuka.mpi.internal.transport.Operation;

/** A communicator's sends, receives and probes. */
public interface PointToPointCalls extends Comm {
  CommState seat();

  private static String name(SendMode mode, boolean blocking) {
    return switch (mode) {
      case STANDARD -> blocking ? "MPI_Send" : "MPI_Isend";
      case SYNCHRONOUS -> blocking ? "MPI_Ssend" : "MPI_Issend";
      case BUFFERED -> blocking ? "MPI_Bsend" : "MPI_Ibsend";
      case READY -> blocking ? "MPI_Rsend" : "MPI_Irsend";
    };
  }

  @Override
  default void send(Buffer buffer, int destination, int tag) {
    send(buffer, destination, tag, SendMode.STANDARD);
  }

  @Override
  default void send(Buffer buffer, int destination, int tag, SendMode mode) {
    CommState seat = seat();
    String call = name(mode, true);
    seat.check(call, destination, tag, true);
    Operation send = seat.send(seat.context, buffer, destination, tag, mode, true);
    seat.process.waits().await(call, send);
    seat.process.transport().waitedFor(send);
  }

  @Override
  default Status recv(Buffer buffer, int source, int tag) {
    CommState seat = seat();
    seat.check("MPI_Recv", source, tag, false);
    Operation receive = seat.receive(seat.context, buffer, source, tag);
    seat.process.waits().await("MPI_Recv", receive);
    seat.process.transport().waitedFor(receive);
    return MessageStatus.received("MPI_Recv", seat, receive);
  }

  @Override
  default Request isend(Buffer buffer, int destination, int tag) {
    return isend(buffer, destination, tag, SendMode.STANDARD);
  }

  @Override
  default Request isend(Buffer buffer, int destination, int tag, SendMode mode) {
    seat().check(name(mode, false), destination, tag, true);
    SendRequest handle =
        new SendRequest(seat(), name(mode, false), CommState.required(buffer), destination, tag);
    handle.send(seat().context, mode);
    return handle;
  }

  @Override
  default Request irecv(Buffer buffer, int source, int tag) {
    seat().check("MPI_Irecv", source, tag, false);
    ReceiveRequest handle = new ReceiveRequest(seat(), "MPI_Irecv");
    handle.receive(seat().context, buffer, source, tag);
    return handle;
  }

  @Override
  default Status sendrecv(
      Buffer send, int destination, int sendTag, Buffer receive, int source, int receiveTag) {
    CommState seat = seat();
    String call = "MPI_Sendrecv";
    seat.check(call, destination, sendTag, true);
    seat.check(call, source, receiveTag, false);
    Operation receiving = seat.receive(seat.context, receive, source, receiveTag);
    Operation sending = seat.send(seat.context, send, destination, sendTag, SendMode.STANDARD);
    // The receive nearly always ends last, so this order puts the fiber aside once, not twice.
    seat.process.waits().await(call, receiving);
    seat.process.waits().await(call, sending);
    return MessageStatus.received(call, seat, receiving);
  }

  @Override
  default Status sendrecvReplace(
      Buffer buffer, int destination, int sendTag, int source, int receiveTag) {
    seat().enter("MPI_Sendrecv_replace");
    Endpoint endpoint = seat().process.endpoint();
    endpoint.spend(endpoint.config().costs().copyPs(CommState.required(buffer).bytes()));
    return sendrecv(Packing.packed(buffer), destination, sendTag, buffer, source, receiveTag);
  }

  @Override
  default PersistentRequest sendInit(Buffer buffer, int destination, int tag) {
    return sendInit(buffer, destination, tag, SendMode.STANDARD);
  }

  @Override
  default PersistentRequest sendInit(Buffer buffer, int destination, int tag, SendMode mode) {
    seat().check("MPI_Send_init", destination, tag, true);
    return new SendRequest.Persistent(
        seat(), seat().context, CommState.required(buffer), destination, tag, mode);
  }

  @Override
  default PersistentRequest recvInit(Buffer buffer, int source, int tag) {
    seat().check("MPI_Recv_init", source, tag, false);
    return new ReceiveRequest.Persistent(
        seat(), seat().context, CommState.required(buffer), source, tag);
  }

  @Override
  default Status probe(int source, int tag) {
    return Probe.await(seat(), "MPI_Probe", source, tag, false).status();
  }

  @Override
  default Optional<Status> iprobe(int source, int tag) {
    return Probe.poll(seat(), "MPI_Iprobe", source, tag, false).map(Probe::status);
  }

  @Override
  default ProbedMessage mprobe(int source, int tag) {
    return Probe.await(seat(), "MPI_Mprobe", source, tag, true);
  }

  @Override
  default Optional<ProbedMessage> improbe(int source, int tag) {
    return Probe.poll(seat(), "MPI_Improbe", source, tag, true).map(probe -> probe);
  }
}
