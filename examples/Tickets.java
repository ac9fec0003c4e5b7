import java.util.Arrays;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.acp.Acp;
import org.fujizuka.mpi.acp.AcpCollective;
import org.fujizuka.mpi.acp.CopyList;

/** Each rank draws a ticket from rank 0's counter, and a collective gathers the tickets there. */
public final class Tickets {
  private Tickets() {}

  public static void main(String[] arguments) {
    try (Acp acp = Acp.init()) {
      long[] ticket = new long[1];
      long[] all = new long[acp.procs()];
      long own = acp.ga(acp.register(Buffer.of(ticket), 0), 0);
      acp.complete(acp.update8(Acp.Update.ADD, own, acp.starterGa(0), 1, Acp.NULL));

      AcpCollective gather =
          acp.create(
              CopyList.gather(0, Long.BYTES), acp.everyone(), 0, Buffer.of(ticket), Buffer.of(all));
      gather.ready();
      if (acp.rank() == 0) {
        gather.start();
      }
      gather.await();
      gather.free();
      if (acp.rank() == 0) {
        System.out.println("tickets " + Arrays.toString(all));
      }
    }
  }
}
