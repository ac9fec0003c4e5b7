package org.fujizuka.workloads;

import java.util.function.Function;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.StorageException;

/** What the built-in benchmarks share: their start, their errors and their timing. */
final class Benchmarks {
  private Benchmarks() {}

  /** Runs a benchmark, or ends the job with its usage. */
  static void run(String usage, Function<Mpi, Runnable> parse) {
    try (Mpi mpi = Mpi.init()) {
      Runnable benchmark;
      try {
        benchmark = parse.apply(mpi);
      } catch (IllegalArgumentException mistake) {
        if (mpi.world().rank() == 0) {
          // Rank 0 alone aborts, so that its lines are written before the job is killed.
          System.err.println(
              usage.split(" ", 2)[0] + ": " + mistake.getMessage() + "\nusage: " + usage);
          mpi.abort(2);
        }
        return;
      }
      try {
        benchmark.run();
      } catch (StorageException failed) {
        System.err.println(usage.split(" ", 2)[0] + ": " + failed.getMessage() + ".");
        mpi.abort(1);
      }
    }
  }

  /** The seconds from a barrier until the last rank has done a step. */
  static double time(Mpi mpi, Runnable step) {
    mpi.world().barrier();
    double[] times = {-mpi.wtime(), 0};
    step.run();
    times[1] = mpi.wtime();
    mpi.world().allreduce(Buffer.IN_PLACE, Buffer.of(times), Op.MAX);
    return times[0] + times[1];
  }
}
