package org.fujizuka.mpi;

/** The message that a receive took or a probe saw, or that a send gave. */
public interface Status {
  int source();

  int tag();

  long bytes();

  /** {@code MPI_Get_count}: the elements, or {@link Comm#UNDEFINED} if they are not whole. */
  long count(Datatype type);

  /** {@code MPI_Test_cancelled}. */
  boolean isCancelled();
}
