package org.fujizuka.cluster;

import java.io.Serializable;
import org.fujizuka.mpi.Mpi;

/**
 * What each rank of a {@link Scenario} runs between {@code MPI_Init} and {@code MPI_Finalize}. All
 * ranks share the object, and may run on several threads: let each write only to its own place. On
 * {@link Workers}, each worker gets a copy of it and of all that it captures.
 */
@FunctionalInterface
public interface Program extends Serializable {
  void run(Mpi mpi) throws Exception;
}
