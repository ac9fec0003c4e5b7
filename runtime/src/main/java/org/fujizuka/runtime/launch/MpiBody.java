package org.fujizuka.runtime.launch;

import java.io.Serializable;
import org.fujizuka.mpi.Mpi;

/**
 * Code of the calling JVM that ranks run between {@code MPI_Init} and {@code MPI_Finalize}.
 *
 * @param origin the user's class, which gives the class loader and the assertion status
 */
public record MpiBody(Code code, Class<?> origin) implements Serializable {
  /** The calls that each rank makes. */
  @FunctionalInterface
  public interface Code extends Serializable {
    void run(Mpi mpi) throws Exception;
  }
}
