package org.fujizuka.mpi.internal.library;

import java.util.OptionalInt;
import org.fujizuka.kernel.Fiber;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.acp.Acp;
import org.fujizuka.mpi.internal.process.MpiProcess;

/** Where a program first enters a library, which finds its rank by the calling fiber. */
public final class RankEntry {
  private RankEntry() {}

  /** {@code MPI_Init} for the calling rank. */
  public static Mpi initMpi() {
    return caller("MPI_Init", "MPI").initialise();
  }

  /** {@code acp_init} for the calling rank. */
  public static Acp initAcp(OptionalInt starterBytes) {
    return caller("acp_init", "ACP").acp().open(starterBytes);
  }

  private static MpiProcess caller(String call, String library) {
    MpiProcess process = Fiber.owner(MpiProcess.class);
    if (process == null) {
      throw new MpiException(
          call
              + " was called outside a rank. Start the program with mpiexec in a job script, and"
              + " call "
              + library
              + " from main's thread");
    }
    return process;
  }
}
