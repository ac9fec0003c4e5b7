package org.fujizuka.mpi;

/** A communicator between two groups. What it duplicates, splits or creates is one too. */
public interface InterComm extends Comm {
  int remoteSize();

  Group remoteGroup();

  /** {@code MPI_Intercomm_merge}. The result never uses the barrier gates. */
  Comm merge(boolean high);

  @Override
  InterComm dup();

  @Override
  InterComm split(int colour, int key);
}
