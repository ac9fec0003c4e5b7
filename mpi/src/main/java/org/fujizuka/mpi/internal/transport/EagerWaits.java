package org.fujizuka.mpi.internal.transport;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.group.Ids;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.result.EagerWait;
import org.fujizuka.protocol.result.Notice;

/** Records a rank's receives that were posted only after an eager send. See {@link EagerWait}. */
final class EagerWaits {
  /**
   * The most pairs of calls that a job records. Each is recorded once, since a loop repeats them.
   */
  private static final int PAIRS_OF_THE_JOB = 1 << 19;

  private static final int MOST_PAIRS = 1024;

  private final Endpoint endpoint;
  private final ConnectionManager peers;
  private final LongSet seen = new LongOpenHashSet(2);
  private final int room;

  EagerWaits(Endpoint endpoint, ConnectionManager peers) {
    this.endpoint = endpoint;
    this.peers = peers;
    room = Math.clamp(PAIRS_OF_THE_JOB / endpoint.config().placement().ranks(), 2, MOST_PAIRS);
  }

  void received(PeerMessage.Eager message, Operation send) {
    if (message.context().use() != Context.Use.LIBRARY
        && seen.size() < room
        && seen.add(
            Ids.of(
                Ids.of(
                    Receiver.key(message.source(), message.tag()),
                    Receiver.key(send.peer, send.tag)),
                send.buffer.bytes()))) {
      endpoint.note(
          new EagerWait(
              new EagerWait.Send(message.source(), endpoint.rank(), message.sequence()),
              new EagerWait.Send(endpoint.rank(), send.peer, send.sequence),
              send.buffer.bytes(),
              peers.eagerLimit(send.peer)));
    }
  }

  /**
   * Warns that a blocking send's receive was posted only after something that follows that send.
   */
  void receivedLate(PeerMessage.Eager message, String after) {
    endpoint.notice(
        Notice.Kind.EAGER_SEND,
        () ->
            "an MPI_Send of "
                + message.bytes()
                + " bytes from rank "
                + message.source()
                + " with tag "
                + message.tag()
                + " finished only because it was eager. This rank posted the receive after "
                + after
                + ", which deadlocks from "
                + peers.eagerLimit(message.source())
                + " bytes. Post the receive earlier, or use MPI_Isend.");
  }
}
