package org.fujizuka.mpi;

/** When a send may finish. */
public enum SendMode {
  /** {@code MPI_Send}: at once if it is eager, and after its receive otherwise. */
  STANDARD,
  /** {@code MPI_Ssend}: after its receive has been posted. */
  SYNCHRONOUS,
  /** {@code MPI_Bsend}: at once, with a copy in the room of {@link Mpi#attachBuffer}. */
  BUFFERED,
  /** {@code MPI_Rsend}: like a standard send, but its receive must have been posted. */
  READY
}
