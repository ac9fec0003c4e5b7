package org.fujizuka.mpi;

/** A send or a receive that may not have finished. It belongs to the rank that started it. */
public interface Request {
  /** {@code MPI_Wait}. On a finished request it returns the same status again. */
  Status await();

  /** {@code MPI_Test}: handles control messages, and takes a little time if the answer is no. */
  boolean test();
}
