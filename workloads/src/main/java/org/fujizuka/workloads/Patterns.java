package org.fujizuka.workloads;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.CartComm;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.LastCall;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.Steps;

/** {@code builtin:patterns}: the calls of {@code bench/patterns.c}, with sizes for payloads. */
abstract class Patterns implements Steps, Builtins.StepPlan {
  final Buffer buffer;
  private final long passes;
  private long pass;

  /** How many calls of the present pass have been made. */
  private int calls;

  private double start = Double.NaN;

  private Patterns(long passes, long bytes) {
    this.passes = passes;
    buffer = Buffer.ofSize(bytes);
  }

  static void main(List<String> arguments) {
    Mpi.runInSteps(of(arguments));
  }

  static Steps of(List<String> arguments) {
    long passes = arguments.size() == 3 ? number(arguments.get(1)) : -1;
    long bytes = passes < 0 ? -1 : number(arguments.get(2));
    return switch (bytes < 0 ? "" : arguments.getFirst()) {
      case "allreduce" -> new Allreduce(passes, bytes);
      case "halo" -> new Halo(passes, bytes);
      case "alltoall" -> new Alltoall(passes, bytes);
      default -> (mpi, _) -> refuse(mpi);
    };
  }

  /** It leaves the size out, since it is the ranks that must name one that no buffer can have. */
  static Optional<Builtins.StepPlan> planOf(List<String> arguments) {
    return arguments.size() == 3
            && of(List.of(arguments.get(0), arguments.get(1), "0")) instanceof Patterns patterns
        ? Optional.of(patterns)
        : Optional.empty();
  }

  @Override
  public double plannedMessages(int ranks) {
    return (double) passes * (double) messages(ranks);
  }

  @Override
  public boolean usesRequests() {
    return false;
  }

  /** Rank 0 alone aborts, so that its line is written before the job is killed. */
  private static boolean refuse(Mpi mpi) {
    if (mpi.world().rank() == 0) {
      System.err.println("usage: patterns allreduce|halo|alltoall STEPS BYTES");
      mpi.abort(2);
    }
    return false;
  }

  private static long number(String text) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      return -1;
    }
  }

  abstract String name();

  /** The messages of one pass on so many ranks. */
  abstract long messages(int size);

  /** Makes the call of a pass that has this number, or returns false if there is none. */
  abstract boolean call(int number, Comm world, LastCall last);

  @Override
  public boolean step(Mpi mpi, LastCall last) {
    Comm world = mpi.world();
    if (Double.isNaN(start)) {
      start = mpi.wtime();
    } else if (call(calls++, world, last)) {
      return true;
    } else {
      pass++;
    }
    if (pass < passes) {
      // It computes for 10 to 11 us, so that ranks do not move in lockstep.
      long mixed = (world.rank() * 1_000_003L + pass) * 0x9E3779B97F4A7C15L;
      last.compute((10_000 + (mixed >>> 32) % 1000) * 1e-9);
      calls = 0;
    } else if (world.rank() == 0) {
      System.out.printf(
          Locale.ROOT,
          "%s ranks=%d messages=%d seconds=%.9f%n",
          name(),
          world.size(),
          passes * messages(world.size()),
          mpi.wtime() - start);
    }
    return pass < passes;
  }

  /** Recursive doubling among a power of two of the ranks, which the others hand their part to. */
  private static final class Allreduce extends Patterns {
    Allreduce(long passes, long bytes) {
      super(passes, bytes);
    }

    @Override
    String name() {
      return "allreduce";
    }

    @Override
    long messages(int size) {
      int core = Integer.highestOneBit(size);
      return (long) core * Integer.numberOfTrailingZeros(core) + 2L * (size - core);
    }

    @Override
    boolean call(int number, Comm world, LastCall last) {
      int rank = world.rank();
      int core = Integer.highestOneBit(world.size());
      int rounds = rank < core ? Integer.numberOfTrailingZeros(core) : 0;
      boolean paired = (rank ^ core) < world.size();
      int round = paired ? number - 1 : number;
      if (round >= 0 && round < rounds) {
        int peer = rank ^ 1 << round;
        last.sendrecv(world, buffer, peer, 0, buffer, peer, 0);
      } else if (!paired || round > rounds) {
        return false;
      } else if ((round < 0) == (rank < core)) {
        last.recv(world, buffer, rank ^ core, 0);
      } else {
        last.send(world, buffer, rank ^ core, 0);
      }
      return true;
    }
  }

  private static final class Halo extends Patterns {
    private static final int AXES = 3;

    private int[] grid = new int[0];

    Halo(long passes, long bytes) {
      super(passes, bytes);
    }

    @Override
    String name() {
      return "halo";
    }

    @Override
    public boolean usesRequests() {
      return true;
    }

    @Override
    long messages(int size) {
      return 2L * AXES * size;
    }

    @Override
    boolean call(int number, Comm world, LastCall last) {
      if (number > 0) {
        return false;
      } else if (grid.length == 0) {
        grid = CartComm.dims(world.size(), new int[AXES]);
      }
      int rank = world.rank();
      Request[] requests = new Request[4 * AXES];
      int posted = 0;
      int stride = 1;
      for (int axis = 0; axis < AXES; axis++) {
        int here = rank / stride % grid[axis];
        for (int side = 0; side < 2; side++) {
          int there = Math.floorMod(here + 2 * side - 1, grid[axis]);
          int peer = rank + (there - here) * stride;
          requests[posted++] = world.irecv(buffer, peer, 2 * axis + 1 - side);
          requests[posted++] = world.isend(buffer, peer, 2 * axis + side);
        }
        stride *= grid[axis];
      }
      last.awaitAll(requests);
      return true;
    }
  }

  private static final class Alltoall extends Patterns {
    Alltoall(long passes, long bytes) {
      super(passes, bytes);
    }

    @Override
    String name() {
      return "alltoall";
    }

    @Override
    long messages(int size) {
      return (long) size * (size - 1);
    }

    @Override
    boolean call(int number, Comm world, LastCall last) {
      int rank = world.rank();
      int size = world.size();
      int shift = number + 1;
      if (shift < size) {
        last.sendrecv(
            world, buffer, (rank + shift) % size, 0, buffer, (rank + size - shift) % size, 0);
      }
      return shift < size;
    }
  }
}
