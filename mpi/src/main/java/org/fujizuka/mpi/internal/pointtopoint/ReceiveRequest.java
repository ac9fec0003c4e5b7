package org.fujizuka.mpi.internal.pointtopoint;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.PersistentRequest;
import org.fujizuka.mpi.Status;
import org.fujizuka.mpi.internal.request.AbstractRequest;
import org.fujizuka.mpi.internal.request.MessageStatus;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.protocol.mpi.Context;
import org.jspecify.annotations.Nullable;

/** A receive's request. */
public class ReceiveRequest extends AbstractRequest {
  private @Nullable Operation cancelled;

  ReceiveRequest(CommState seat, String origin) {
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
  public final void check(String call) {
    MessageStatus.requireFit(call, seat, operation());
  }

  @Override
  public final Status status() {
    return operation().equals(cancelled)
        ? MessageStatus.CANCELLED
        : MessageStatus.of(seat, operation());
  }

  /** {@code MPI_Recv_init}. */
  public static final class Persistent extends ReceiveRequest implements PersistentRequest {
    private final Context context;
    private final Buffer buffer;
    private final int source;
    private final int tag;

    public Persistent(CommState seat, Context context, Buffer buffer, int source, int tag) {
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
