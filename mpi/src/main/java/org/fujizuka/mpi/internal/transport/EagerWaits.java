package org.fujizuka.mpi.internal.transport;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.group.Ids;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.result.EagerWait;
import org.fujizuka.protocol.result.Notice;

/** Notes a rank's receives that were posted only after an eager send. See {@link EagerWait}. */
final class EagerWaits {
  /** A loop repeats its pairs of calls, so each is noted once, and a job notes at most so many. */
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

  /** The receive of a blocking send was posted only after something that follows that send. */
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
