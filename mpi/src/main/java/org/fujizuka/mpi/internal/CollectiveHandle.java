package org.fujizuka.mpi.internal;

import java.util.function.Consumer;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.PersistentRequest;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.Status;
import org.jspecify.annotations.Nullable;

/** The request of a non-blocking collective. */
public class CollectiveHandle extends Handle {
  private @Nullable Strand strand;

  CollectiveHandle(Seat seat, String name) {
    super(seat, name);
  }

  static Request start(Seat seat, String name, Consumer<Invocation> body) {
    CollectiveHandle handle = new CollectiveHandle(seat, name);
    handle.run(seat.invoke(name), body);
    return handle;
  }

  final void run(Invocation call, Consumer<Invocation> body) {
    Strand started = call.inBackground(body);
    started.rethrow();
    strand = started;
    begin(started.end());
    seat.process.waits().progress();
  }

  @Override
  void check(String call) {
    if (strand != null) {
      strand.rethrow();
    }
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
    if (isLive() || !(this instanceof PersistentRequest)) {
      throw refusal("MPI_Request_free");
    }
    super.free();
  }

  private MpiException refusal(String call) {
    return new MpiException(
        call + ": the request is of " + origin() + " (MPI_ERR_REQUEST). Wait for a collective");
  }
}
