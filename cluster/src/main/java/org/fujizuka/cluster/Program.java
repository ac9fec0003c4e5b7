package org.fujizuka.cluster;

import org.fujizuka.mpi.Mpi;

/**
 * What each rank of a {@link Scenario} runs between {@code MPI_Init} and {@code MPI_Finalize}. All
 * ranks share the object, and may run on several threads: let each write only to its own place.
 */
@FunctionalInterface
public interface Program {
  void run(Mpi mpi) throws Exception;
}
