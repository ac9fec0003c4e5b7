import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Mpi;

/** Passes a running sum of the ranks once round a ring. */
public final class Ring {
  private Ring() {}

  public static void main(String[] args) {
    try (Mpi mpi = Mpi.init()) {
      Comm world = mpi.world();
      int next = (world.rank() + 1) % world.size();
      int previous = (world.rank() + world.size() - 1) % world.size();
      long[] sum = {0};
      double start = mpi.wtime();
      if (world.rank() == 0) {
        world.send(Buffer.of(sum), next, 0);
        world.recv(Buffer.of(sum), previous, 0);
        System.out.printf("sum=%d after %.1f us%n", sum[0], (mpi.wtime() - start) * 1e6);
      } else {
        world.recv(Buffer.of(sum), previous, 0);
        sum[0] += world.rank();
        world.send(Buffer.of(sum), next, 0);
      }
    }
  }
}
