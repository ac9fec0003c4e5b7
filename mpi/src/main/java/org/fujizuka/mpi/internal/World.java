package org.fujizuka.mpi.internal;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.Status;

/** {@code MPI_COMM_WORLD}: checks each call's arguments and turns it into operations. */
final class World implements Comm {
  private static final int INIT_TAG = ANY_TAG - 1;
  private static final Buffer NOTHING = Buffer.ofSize(0);
  private static final String INIT = "MPI_Init";

  private final MpiProcess process;
  private final int size;

  World(MpiProcess process) {
    this.process = process;
    size = process.library().placement().ranks();
  }

  /**
   * The exchange in {@code MPI_Init}: recursive doubling, with ranks past a power of two folded in.
   */
  void meet() {
    int rank = rank();
    int core = Integer.highestOneBit(size);
    if (rank >= core) {
      exchange(INIT, NOTHING, rank - core, INIT_TAG, NOTHING, rank - core, INIT_TAG);
      return;
    }
    int folded = rank + core < size ? rank + core : PROC_NULL;
    process.await(INIT, process.start(NOTHING, folded, INIT_TAG, false));
    for (int bit = 1; bit < core; bit *= 2) {
      exchange(INIT, NOTHING, rank ^ bit, INIT_TAG, NOTHING, rank ^ bit, INIT_TAG);
    }
    process.await(INIT, process.start(NOTHING, folded, INIT_TAG, true));
  }

  @Override
  public int rank() {
    return process.rank();
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void send(Buffer buffer, int destination, int tag) {
    process.await("MPI_Send", start("MPI_Send", buffer, destination, tag, true));
  }

  @Override
  public Status recv(Buffer buffer, int source, int tag) {
    Operation receive = start("MPI_Recv", buffer, source, tag, false);
    process.await("MPI_Recv", receive);
    return receive;
  }

  @Override
  public Request isend(Buffer buffer, int destination, int tag) {
    return start("MPI_Isend", buffer, destination, tag, true);
  }

  @Override
  public Request irecv(Buffer buffer, int source, int tag) {
    return start("MPI_Irecv", buffer, source, tag, false);
  }

  @Override
  public Status sendrecv(
      Buffer send, int destination, int sendTag, Buffer receive, int source, int receiveTag) {
    check("MPI_Sendrecv", destination, sendTag, true);
    check("MPI_Sendrecv", source, receiveTag, false);
    return exchange("MPI_Sendrecv", send, destination, sendTag, receive, source, receiveTag);
  }

  private Status exchange(
      String call,
      Buffer send,
      int destination,
      int sendTag,
      Buffer receive,
      int source,
      int receiveTag) {
    Operation receiving = process.start(receive, source, receiveTag, false);
    Operation sending = process.start(send, destination, sendTag, true);
    // The receive nearly always ends last, so this order puts the fiber aside once, not twice.
    process.await(call, receiving);
    process.await(call, sending);
    return receiving;
  }

  private Operation start(String call, Buffer buffer, int peer, int tag, boolean send) {
    check(call, peer, tag, send);
    Operation operation = process.start(buffer, peer, tag, send);
    process.progress();
    return operation;
  }

  private void check(String call, int peer, int tag, boolean send) {
    process.enter(call);
    if (peer >= size || (peer < 0 && peer != PROC_NULL && (send || peer != ANY_SOURCE))) {
      throw new MpiException(
          call
              + ": there is no rank "
              + peer
              + " (MPI_ERR_RANK). The ranks are 0 to "
              + (size - 1));
    } else if (tag < 0 && (send || tag != ANY_TAG)) {
      throw new MpiException(call + ": the tag is " + tag + " (MPI_ERR_TAG). A tag is 0 or more");
    }
  }
}
