package org.fujizuka.mpi.internal;

import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.Status;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.protocol.PeerMessage;

/** A {@link Status}. */
public record Receipt(int source, int tag, long bytes, boolean isCancelled) implements Status {
  static final Receipt EMPTY = new Receipt(Comm.ANY_SOURCE, Comm.ANY_TAG, 0, false);
  static final Receipt CANCELLED = new Receipt(Comm.ANY_SOURCE, Comm.ANY_TAG, 0, true);
  static final Receipt OF_NOBODY = new Receipt(Comm.PROC_NULL, Comm.ANY_TAG, 0, false);

  /** Of a finished probe or receive. */
  static Receipt seen(Seat seat, Operation operation) {
    PeerMessage.Matchable message = operation.matched();
    return message == null
        ? OF_NOBODY
        : new Receipt(seat.peers().rankOf(message.source()), message.tag(), message.bytes(), false);
  }

  static Receipt received(String call, Seat seat, Operation receive) {
    requireFit(call, seat, receive);
    return seen(seat, receive);
  }

  static void requireFit(String call, Seat seat, Operation receive) {
    if (receive.isTruncated()) {
      Receipt receipt = seen(seat, receive);
      throw new MpiException(
          call
              + ": the message of "
              + receipt.bytes
              + " bytes from rank "
              + receipt.source
              + " does not fit the buffer of "
              + receive.buffer().bytes()
              + " bytes (MPI_ERR_TRUNCATE). Receive into a larger buffer");
    }
  }

  @Override
  public long count(Datatype type) {
    return type.size() == 0 ? 0 : bytes % type.size() == 0 ? bytes / type.size() : Comm.UNDEFINED;
  }

  @Override
  public String toString() {
    return "source " + source + ", tag " + tag + ", " + bytes + " bytes";
  }
}
