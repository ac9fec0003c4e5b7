import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.CartComm;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.Request;

/**
 * A 3D halo exchange whose blocks are dealt to the ranks in no useful order, as a mesh partitioner
 * may deal them. Arguments: STEPS BYTES [ordered].
 */
public final class Halo {
  private Halo() {}

  public static void main(String[] arguments) {
    int steps = Integer.parseInt(arguments[0]);
    Buffer face = Buffer.ofSize(Long.parseLong(arguments[1]));
    try (Mpi mpi = Mpi.init()) {
      Comm world = mpi.world();
      List<Integer> owners = IntStream.range(0, world.size()).boxed().collect(Collectors.toList());
      if (arguments.length < 3) {
        Collections.shuffle(owners, new Random(1));
      }
      int[] grid = CartComm.dims(world.size(), 0, 0, 0);
      int block = owners.indexOf(world.rank());
      int[] peers = new int[6];
      for (int side = 0, stride = 1; side < 6; side++) {
        int length = grid[side / 2];
        int here = block / stride % length;
        peers[side] =
            owners.get(block + (Math.floorMod(here + side % 2 * 2 - 1, length) - here) * stride);
        stride *= side % 2 == 1 ? length : 1;
      }
      double start = mpi.wtime();
      for (int step = 0; step < steps; step++) {
        mpi.compute(200e-6);
        Request[] requests = new Request[12];
        for (int side = 0; side < 6; side++) {
          requests[side] = world.irecv(face, peers[side], side ^ 1);
          requests[6 + side] = world.isend(face, peers[side], side);
        }
        mpi.awaitAll(requests);
      }
      if (world.rank() == 0) {
        System.out.printf("%d steps took %.6f s%n", steps, mpi.wtime() - start);
      }
    }
  }
}
