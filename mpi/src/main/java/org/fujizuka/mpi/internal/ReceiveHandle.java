package org.fujizuka.mpi.internal;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.PersistentRequest;
import org.fujizuka.mpi.Status;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.protocol.mpi.Context;
import org.jspecify.annotations.Nullable;

/** A receive's request. */
public class ReceiveHandle extends Handle {
  private @Nullable Operation cancelled;

  ReceiveHandle(Seat seat, String origin) {
    super(seat, origin);
  }

  final void receive(Context context, Buffer buffer, int source, int tag) {
    begin(seat.receive(context, buffer, source, tag));
    seat.process.waits().progress();
  }

  @Override
  public final void cancel() {
    super.cancel();
    seat.process.waits().progress();
    if (seat.process.transport().receiver().cancel(operation())) {
      cancelled = operation();
    }
  }

  @Override
  final void check(String call) {
    Receipt.requireFit(call, seat, operation());
  }

  @Override
  final Status status() {
    return operation().equals(cancelled) ? Receipt.CANCELLED : Receipt.seen(seat, operation());
  }

  /** {@code MPI_Recv_init}. */
  public static final class Persistent extends ReceiveHandle implements PersistentRequest {
    private final Context context;
    private final Buffer buffer;
    private final int source;
    private final int tag;

    Persistent(Seat seat, Context context, Buffer buffer, int source, int tag) {
      super(seat, "MPI_Start");
      this.context = context;
      this.buffer = buffer;
      this.source = source;
      this.tag = tag;
    }

    @Override
    public void start() {
      requireIdle();
      receive(context, buffer, source, tag);
    }
  }
}
