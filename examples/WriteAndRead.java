import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.OpenFile;

/** Writes a GiB to a file and reads it back, so many times. Arguments: the path and the count. */
public final class WriteAndRead {
  private WriteAndRead() {}

  public static void main(String[] arguments) {
    try (Mpi mpi = Mpi.init()) {
      Buffer gibibyte = Buffer.ofSize(1L << 30);
      double start = mpi.wtime();
      for (int round = 0; round < Integer.parseInt(arguments[1]); round++) {
        try (OpenFile file = mpi.storage().create(arguments[0])) {
          file.write(gibibyte);
        }
        try (OpenFile file = mpi.storage().open(arguments[0])) {
          file.read(gibibyte);
        }
      }
      System.out.println(arguments[0] + ": " + Math.round(mpi.wtime() - start) + " s");
    }
  }
}
