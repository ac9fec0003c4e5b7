package org.fujizuka.workloads;

import java.util.List;
import java.util.Locale;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.CartComm;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.Request;

/** {@code builtin:patterns}: the calls of {@code bench/patterns.c}, with sizes for payloads. */
final class Patterns {
  private static final List<String> NAMES = List.of("allreduce", "halo", "alltoall");

  private final Mpi mpi;
  private final Comm world;
  private final int rank;
  private final int size;
  private final Buffer buffer;

  private Patterns(Mpi mpi, long bytes) {
    this.mpi = mpi;
    world = mpi.world();
    rank = world.rank();
    size = world.size();
    buffer = Buffer.ofSize(bytes);
  }

  static void main(List<String> arguments) {
    try (Mpi mpi = Mpi.init()) {
      run(mpi, arguments);
    }
  }

  static void run(Mpi mpi, List<String> arguments) {
    long steps =
        arguments.size() == 3 && NAMES.contains(arguments.getFirst())
            ? number(arguments.get(1))
            : -1;
    long bytes = steps < 0 ? -1 : number(arguments.get(2));
    if (bytes >= 0) {
      new Patterns(mpi, bytes).repeat(arguments.getFirst(), steps);
    } else if (mpi.world().rank() == 0) {
      // Rank 0 alone aborts, so that its line is written before the job is killed.
      System.err.println("usage: patterns allreduce|halo|alltoall STEPS BYTES");
      mpi.abort(2);
    }
  }

  private static long number(String text) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      return -1;
    }
  }

  private void repeat(String pattern, long steps) {
    int[] grid = pattern.equals("halo") ? CartComm.dims(size, 0, 0, 0) : new int[0];
    long messages = 0;
    double start = mpi.wtime();
    for (long step = 0; step < steps; step++) {
      idle(step);
      messages +=
          switch (pattern) {
            case "allreduce" -> allreduce();
            case "halo" -> halo(grid);
            default -> alltoall();
          };
    }
    if (rank == 0) {
      System.out.printf(
          Locale.ROOT,
          "%s ranks=%d messages=%d seconds=%.9f%n",
          pattern,
          size,
          messages,
          mpi.wtime() - start);
    }
  }

  /** Computes for 10 to 11 us, so that ranks do not move in lockstep. */
  private void idle(long step) {
    long mixed = (rank * 1_000_003L + step) * 0x9E3779B97F4A7C15L;
    mpi.compute((10_000 + (mixed >>> 32) % 1000) * 1e-9);
  }

  private long allreduce() {
    int core = Integer.highestOneBit(size);
    if (rank >= core) {
      world.send(buffer, rank - core, 0);
      world.recv(buffer, rank - core, 0);
      return 0;
    }
    if (rank + core < size) {
      world.recv(buffer, rank + core, 0);
    }
    for (int bit = 1; bit < core; bit *= 2) {
      world.sendrecv(buffer, rank ^ bit, 0, buffer, rank ^ bit, 0);
    }
    if (rank + core < size) {
      world.send(buffer, rank + core, 0);
    }
    return (long) core * Integer.numberOfTrailingZeros(core) + 2L * (size - core);
  }

  private long halo(int[] grid) {
    Request[] requests = new Request[4 * grid.length];
    int posted = 0;
    int stride = 1;
    for (int axis = 0; axis < grid.length; axis++) {
      int here = rank / stride % grid[axis];
      for (int side = 0; side < 2; side++) {
        int there = Math.floorMod(here + 2 * side - 1, grid[axis]);
        int peer = rank + (there - here) * stride;
        requests[posted++] = world.irecv(buffer, peer, 2 * axis + 1 - side);
        requests[posted++] = world.isend(buffer, peer, 2 * axis + side);
      }
      stride *= grid[axis];
    }
    mpi.awaitAll(requests);
    return 2L * grid.length * size;
  }

  private long alltoall() {
    for (int shift = 1; shift < size; shift++) {
      world.sendrecv(buffer, (rank + shift) % size, 0, buffer, (rank + size - shift) % size, 0);
    }
    return (long) size * (size - 1);
  }
}
