package org.fujizuka.mpi.internal.pointtopoint;

import static java.util.Objects.requireNonNull;

import java.util.zip.CRC32C;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.PersistentRequest;
import org.fujizuka.mpi.SendMode;
import org.fujizuka.mpi.Status;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.request.AbstractRequest;
import org.fujizuka.mpi.internal.request.MessageStatus;
import org.fujizuka.protocol.mpi.Context;

/** A send's request. Under {@code mpi_check_buffer_write} it watches the buffer. */
public class SendRequest extends AbstractRequest {
  private static final long UNWATCHED = -1;

  final Buffer buffer;
  final int destination;
  final int tag;
  private long checksum = UNWATCHED;

  SendRequest(CommState seat, String origin, Buffer buffer, int destination, int tag) {
    super(seat, origin);
    this.buffer = buffer;
    this.destination = destination;
    this.tag = tag;
  }

  final void send(Context context, SendMode mode) {
    boolean watched =
        Packing.hasContents(buffer)
            && seat.process.launch().mca().isOn(Mca.Parameter.MPI_CHECK_BUFFER_WRITE);
    checksum = watched ? checksum() : UNWATCHED;
    begin(seat.send(context, buffer, destination, tag, mode));
    seat.process.waits().progress();
  }

  private long checksum() {
    CRC32C sum = new CRC32C();
    sum.update(requireNonNull(Packing.read(buffer)));
    return sum.getValue();
  }

  @Override
  public final void check(String call) {
    if (checksum != UNWATCHED && checksum != checksum()) {
      seat.process.abort(
          1,
          "wrote to the buffer of its "
              + origin()
              + " of "
              + buffer.bytes()
              + " bytes to rank "
              + destination
              + " with tag "
              + tag
              + " before "
              + call
              + " (mpi_check_buffer_write). Wait for the send first, or send a copy");
    }
    checksum = UNWATCHED;
  }

  @Override
  public final Status status() {
    return destination == Comm.PROC_NULL
        ? MessageStatus.OF_PROC_NULL
        : new MessageStatus(seat.rank, tag, buffer.bytes(), false);
  }

  /** {@code MPI_Send_init}. */
  public static final class Persistent extends SendRequest implements PersistentRequest {
    private final Context context;
    private final SendMode mode;

    public Persistent(
        CommState seat, Context context, Buffer buffer, int destination, int tag, SendMode mode) {
      super(seat, "MPI_Start", buffer, destination, tag);
      this.context = context;
      this.mode = mode;
    }

    @Override
    public void start() {
      requireIdle();
      send(context, mode);
    }
  }
}
