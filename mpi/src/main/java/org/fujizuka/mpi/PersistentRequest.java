package org.fujizuka.mpi;

/** A send or a receive that can be started again each time that it has finished. */
public interface PersistentRequest extends Request {
  /** {@code MPI_Start}. */
  void start();
}
