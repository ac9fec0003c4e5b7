import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.OpenFile;

/** A rendezvous with a neighbour, a checkpoint in /local, and a sum on the barrier gates. */
public final class Everything {
  private Everything() {}

  public static void main(String[] arguments) {
    try (Mpi mpi = Mpi.init()) {
      Comm world = mpi.world();
      Buffer halo = Buffer.ofSize(100_000);
      world.sendrecv(halo, world.rank() ^ 1, 0, halo, world.rank() ^ 1, 0);
      try (OpenFile file = mpi.storage().create("/local/checkpoint")) {
        file.write(Buffer.ofSize(1 << 20));
      }
      long[] bytes = {mpi.storage().size("/local/checkpoint")};
      mpi.storage().delete("/local/checkpoint");
      world.allreduce(Buffer.IN_PLACE, Buffer.of(bytes), Op.SUM);
      if (world.rank() == 0) {
        System.out.println(bytes[0] + " bytes");
      }
    }
  }
}
