package org.fujizuka.mpi;

/**
 * A communicator. A tag is 0 or more. Two messages from one sender that match the same receive are
 * received in the order sent.
 */
public interface Comm {
  int ANY_SOURCE = -1;
  int ANY_TAG = -1;

  /** A peer that is nobody: a send to it or a receive from it finishes at once. */
  int PROC_NULL = -2;

  int rank();

  int size();

  /** {@code MPI_Send}. A message over the eager limit waits here for its receive. */
  void send(Buffer buffer, int destination, int tag);

  /** {@code MPI_Recv}. A message longer than the buffer is an error. */
  Status recv(Buffer buffer, int source, int tag);

  /** {@code MPI_Isend}. Leave the buffer alone until the request has finished. */
  Request isend(Buffer buffer, int destination, int tag);

  /** {@code MPI_Irecv}. */
  Request irecv(Buffer buffer, int source, int tag);

  /** {@code MPI_Sendrecv}. */
  Status sendrecv(
      Buffer send, int destination, int sendTag, Buffer receive, int source, int receiveTag);
}
