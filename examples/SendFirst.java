import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Mpi;

/** Pairs of ranks both send before they receive, which works only while the message is eager. */
public final class SendFirst {
  private SendFirst() {}

  public static void main(String[] args) {
    try (Mpi mpi = Mpi.init()) {
      Comm world = mpi.world();
      Buffer buffer = Buffer.ofSize(Long.parseLong(args[0]));
      int partner = world.rank() ^ 1;
      world.send(buffer, partner, 0);
      world.recv(buffer, partner, 0);
      System.out.println("exchanged " + buffer.bytes() + " bytes");
    }
  }
}
