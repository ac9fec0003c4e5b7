import java.util.Locale;
import java.util.SplittableRandom;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.Op;

/**
 * {@code machine ROW}: the large collectives, and splits into rows of so many ranks and into
 * columns. {@code random}: a split with random keys. The first and the last rank then print their
 * JVM's live heap.
 */
public final class Communicators {
  private Communicators() {}

  public static void main(String[] arguments) {
    try (Mpi mpi = Mpi.init()) {
      Comm world = mpi.world();
      int rank = world.rank();
      Comm[] made = new Comm[2];
      if (arguments[0].equals("machine")) {
        int row = Integer.parseInt(arguments[1]);
        timed(mpi, "gate allreduce", () -> count(world, 1));
        timed(mpi, "software allreduce", () -> count(world, 16));
        timed(mpi, "1 MiB broadcast", () -> world.bcast(Buffer.ofSize(1 << 20), 0));
        timed(mpi, "split into rows", () -> made[0] = world.split(rank / row, rank));
        timed(mpi, "split into columns", () -> made[1] = world.split(rank % row, rank));
        count(made[1], 1);
      } else {
        int key = new SplittableRandom(rank).nextInt();
        timed(mpi, "random split", () -> made[0] = world.split(0, key));
      }
      count(made[0], 1);
      world.barrier();
      if (rank == 0 || rank == world.size() - 1) {
        System.gc();
        Runtime jvm = Runtime.getRuntime();
        System.out.println("live_bytes=" + (jvm.totalMemory() - jvm.freeMemory()));
      }
      world.barrier();
      made[0].free();
    }
  }

  private static void count(Comm comm, int elements) {
    long[] ones = new long[elements];
    ones[0] = 1;
    comm.allreduce(Buffer.IN_PLACE, Buffer.of(ones), Op.SUM);
    if (ones[0] != comm.size()) {
      throw new IllegalStateException("counted " + ones[0] + " of " + comm.size() + " ranks");
    }
  }

  private static void timed(Mpi mpi, String name, Runnable call) {
    mpi.world().barrier();
    double start = mpi.wtime();
    call.run();
    mpi.world().barrier();
    if (mpi.world().rank() == 0) {
      System.out.printf(Locale.ROOT, "%s: %.1f us%n", name, 1e6 * (mpi.wtime() - start));
    }
  }
}
