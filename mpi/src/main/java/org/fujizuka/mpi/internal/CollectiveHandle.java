package org.fujizuka.mpi.internal;

import java.util.function.Consumer;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.Status;

/** The request of a non-blocking collective. */
final class CollectiveHandle extends Handle {
  private final Strand strand;

  private CollectiveHandle(Seat seat, String name, Strand strand) {
    super(seat, name);
    this.strand = strand;
  }

  static Request start(Seat seat, String name, Consumer<Invocation> body) {
    Invocation call = seat.invoke(name);
    Strand strand = call.inBackground(body);
    strand.rethrow();
    CollectiveHandle handle = new CollectiveHandle(seat, name, strand);
    handle.begin(strand.end());
    seat.process.waits().progress();
    return handle;
  }

  @Override
  void check(String call) {
    strand.rethrow();
  }

  @Override
  Status status() {
    return Receipt.EMPTY;
  }

  @Override
  public void cancel() {
    throw refusal("MPI_Cancel");
  }

  @Override
  public void free() {
    throw refusal("MPI_Request_free");
  }

  private MpiException refusal(String call) {
    return new MpiException(
        call + ": the request is of " + origin() + " (MPI_ERR_REQUEST). Wait for a collective");
  }
}
