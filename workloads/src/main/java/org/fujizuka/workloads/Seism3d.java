package org.fujizuka.workloads;

import java.util.List;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.CartComm;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.Request;

/**
 * {@code builtin:seism3d}: a skeleton of the earthquake code that Inoue et al. tuned for the K
 * computer in 2013. It declares each kernel's work and sends the real halos as sizes, with the
 * public API alone.
 */
final class Seism3d {
  private static final int NX = 60;
  private static final int NY = 80;
  private static final int NZ = 4000;
  private static final double POINTS = (double) NX * NY * NZ;

  /** Two planes of three 4-byte components, for each point along a side. */
  private static final long HALO_BYTES = 2L * 3 * Float.BYTES * NZ;

  // Memory traffic for each byte of a halo, fitted to the paper's times.
  private static final double PACK_TRAFFIC = 5.3;
  private static final double UNPACK_TRAFFIC = 4.85;

  /**
   * The flops and the bytes of memory traffic for each point. The bytes are fitted to the paper's
   * times.
   */
  private record Kernel(String name, double flops, double bytes) {}

  private static final List<Kernel> ORIGINAL =
      List.of(
          new Kernel("a stress derivatives", 45.1, 155.7),
          new Kernel("b velocity, interior", 26.8, 43.1),
          new Kernel("c velocity, boundary", 33.9, 76.7),
          new Kernel("e velocity derivatives", 45.5, 161.7),
          new Kernel("f stress, interior", 85.3, 189.3),
          new Kernel("g stress, boundary", 27.3, 111.4));
  private static final List<Kernel> TUNED =
      List.of(
          new Kernel("a stress derivatives", 45.6, 94.6),
          new Kernel("b velocity, interior", 26.0, 41.9),
          new Kernel("c velocity, boundary", 32.7, 67.1),
          new Kernel("e velocity derivatives", 45.4, 85.1),
          new Kernel("f stress, interior", 89.0, 150.9),
          new Kernel("g stress, boundary", 27.3, 97.0));

  private final Mpi mpi;
  private final Comm world;
  private final List<Kernel> kernels;
  private final int[] grid;
  private final PhaseTable table;

  private Seism3d(Mpi mpi, List<Kernel> kernels) {
    this.mpi = mpi;
    this.kernels = kernels;
    world = mpi.world();
    int[] shape = mpi.fujitsu().shape();
    grid =
        shape.length == 2 && shape[0] * shape[1] == world.size()
            ? shape
            : CartComm.dims(world.size(), 0, 0);
    table = new PhaseTable(mpi);
  }

  static void main(List<String> arguments) {
    Benchmarks.run(
        "seism3d [--tuned] [--steps N]",
        mpi -> {
          Flags flags = new Flags(arguments, List.of("--tuned"), List.of("--steps"));
          long steps = flags.number("--steps", 200, 1 << 20);
          return () -> new Seism3d(mpi, flags.has("--tuned") ? TUNED : ORIGINAL).run(steps);
        });
  }

  private void run(long steps) {
    for (long step = 0; step < steps; step++) {
      kernels.subList(0, 3).forEach(this::compute);
      exchange("d velocity halo", 1);
      kernels.subList(3, 6).forEach(this::compute);
      exchange("h stress halo", 5);
      table.endStep();
    }
    // A rank with as many neighbours as any.
    int inner = Math.min(1, grid[0] - 1) + Math.min(1, grid[1] - 1) * grid[0];
    table.print(
        "seism3d "
            + (kernels.equals(TUNED) ? "tuned" : "original")
            + " on "
            + grid[0]
            + "x"
            + grid[1]
            + " ranks",
        inner);
  }

  private void compute(Kernel kernel) {
    mpi.compute(kernel.flops() * POINTS, kernel.bytes() * POINTS);
    table.endPhase(kernel.name(), "", kernel.flops() * POINTS);
  }

  private void exchange(String phase, int firstTag) {
    int[] peers = {neighbour(1, 0), neighbour(-1, 0), neighbour(0, 1), neighbour(0, -1)};
    Buffer[] halos = {Buffer.ofSize(NY * HALO_BYTES), Buffer.ofSize(NX * HALO_BYTES)};
    long bytes = 0;
    for (int side = 0; side < peers.length; side++) {
      bytes += peers[side] == Comm.PROC_NULL ? 0 : halos[side / 2].bytes();
    }
    mpi.compute(0, PACK_TRAFFIC * bytes);
    table.endPhase(phase, "pack", 0);
    Request[] requests = new Request[8];
    for (int axis = 0; axis < 2; axis++) {
      int up = 2 * axis;
      requests[4 * axis] = world.isend(halos[axis], peers[up], firstTag + up);
      requests[4 * axis + 1] = world.isend(halos[axis], peers[up + 1], firstTag + up + 1);
      requests[4 * axis + 2] = world.irecv(halos[axis], peers[up], firstTag + up + 1);
      requests[4 * axis + 3] = world.irecv(halos[axis], peers[up + 1], firstTag + up);
    }
    table.endPhase(phase, "post", 0);
    mpi.awaitAll(requests);
    table.endPhase(phase, "MPI_Waitall", 0);
    mpi.compute(0, UNPACK_TRAFFIC * bytes);
    table.endPhase(phase, "unpack", 0);
  }

  private int neighbour(int dx, int dy) {
    int x = world.rank() % grid[0] + dx;
    int y = world.rank() / grid[0] + dy;
    return x < 0 || x >= grid[0] || y < 0 || y >= grid[1] ? Comm.PROC_NULL : x + y * grid[0];
  }
}
