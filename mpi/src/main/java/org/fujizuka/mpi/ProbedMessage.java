package org.fujizuka.mpi;

/** {@code MPI_Message}: a message that a matched probe has set aside, to be received once. */
public interface ProbedMessage {
  Status status();

  /** {@code MPI_Mrecv}. */
  Status recv(Buffer buffer);

  /** {@code MPI_Imrecv}. */
  Request irecv(Buffer buffer);
}
