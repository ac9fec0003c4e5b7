package org.fujizuka.workloads;

import java.util.List;
import java.util.Locale;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.FileMode;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.MpiFile;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.OpenFile;

/** {@code builtin:ior}: the IOR benchmark's writes and reads, with sizes for contents. */
final class Ior {
  private static final String USAGE =
      "ior [-a POSIX|MPIIO] [-b BLOCK] [-t TRANSFER] [-s SEGMENTS] [-i REPEATS] [-o FILE] [-F] [-c]"
          + " [-C] [-e] [-B|--posix.odirect] [-w] [-r] [-k]";
  private static final double MEBIBYTE = 1 << 20;

  private final Mpi mpi;
  private final Flags flags;
  private final long blockBytes;
  private final long transferBytes;
  private final long segments;
  private final long repeats;
  private final boolean mpiIo;

  private Ior(Mpi mpi, Flags flags) {
    this.mpi = mpi;
    this.flags = flags;
    blockBytes = flags.number("-b", 1 << 20, 1L << 44);
    transferBytes = flags.number("-t", 256 << 10, 1L << 44);
    segments = flags.number("-s", 1, 1 << 30);
    repeats = flags.number("-i", 1, 1 << 30);
    String api = flags.text("-a", "POSIX").toUpperCase(Locale.ROOT);
    mpiIo = api.equals("MPIIO");
    if (!mpiIo && (!api.equals("POSIX") || flags.has("-c"))) {
      throw new IllegalArgumentException("-a is POSIX or MPIIO, and -c needs MPIIO");
    } else if (blockBytes % transferBytes != 0) {
      throw new IllegalArgumentException(
          "the block size, -b, must be a multiple of the transfer size, -t");
    }
  }

  static void main(List<String> arguments) {
    Benchmarks.run(
        USAGE,
        mpi ->
            new Ior(
                    mpi,
                    new Flags(
                        arguments,
                        List.of("-F", "-c", "-C", "-e", "-B", "--posix.odirect", "-w", "-r", "-k"),
                        List.of("-a", "-b", "-t", "-s", "-i", "-o")))
                ::run);
  }

  private void run() {
    Comm world = mpi.world();
    boolean writes = flags.has("-w") || !flags.has("-r");
    boolean reads = flags.has("-r") || !flags.has("-w");
    int reader = flags.has("-C") ? (world.rank() + toNextNode()) % world.size() : world.rank();
    double writeSeconds = Double.POSITIVE_INFINITY;
    double readSeconds = Double.POSITIVE_INFINITY;
    for (long repeat = 0; repeat < repeats; repeat++) {
      if (writes) {
        writeSeconds =
            Math.min(writeSeconds, Benchmarks.time(mpi, () -> access(world.rank(), true)));
      }
      if (reads) {
        readSeconds = Math.min(readSeconds, Benchmarks.time(mpi, () -> access(reader, false)));
      }
      if (!flags.has("-k")
          && (writes || repeat == repeats - 1)
          && (flags.has("-F") || world.rank() == 0)) {
        mpi.storage().delete(path(reads ? reader : world.rank()));
      }
    }
    if (world.rank() == 0) {
      report("Write:", writeSeconds);
      report("Read: ", readSeconds);
    }
  }

  /**
   * The distance to a rank on the next node, found as IOR does. It is the number of ranks on rank
   * 0's node, or 1 if rank 1 is not there, which means that ranks are placed round-robin.
   */
  private int toNextNode() {
    Comm node = mpi.world().splitByNode(0);
    int[] hasRankOne = {mpi.world().rank() == 1 ? 1 : 0};
    node.allreduce(Buffer.IN_PLACE, Buffer.of(hasRankOne), Op.MAX);
    int[] step = {hasRankOne[0] == 1 ? node.size() : 1};
    node.free();
    mpi.world().bcast(Buffer.of(step), 0);
    return step[0];
  }

  private void report(String access, double seconds) {
    double rate = (double) blockBytes * segments * mpi.world().size() / seconds;
    if (rate > 0) {
      System.out.printf(
          Locale.ROOT, "Max %s %.2f MiB/sec (%.2f MB/sec)%n", access, rate / MEBIBYTE, rate / 1e6);
    }
  }

  private String path(int rank) {
    String number = Integer.toString(rank);
    return flags.text("-o", "testFile")
        + (flags.has("-F") ? "." + "0".repeat(Math.max(0, 8 - number.length())) + number : "");
  }

  /** Opens, moves the blocks of a rank, and closes. */
  private void access(int rank, boolean write) {
    FileMode[] modes =
        Stream.concat(
                write ? Stream.of(FileMode.CREATE) : Stream.empty(),
                flags.has("-B") || flags.has("--posix.odirect")
                    ? Stream.of(FileMode.DIRECT)
                    : Stream.empty())
            .toArray(FileMode[]::new);
    Buffer buffer = Buffer.ofSize(transferBytes);
    boolean syncs = write && flags.has("-e");
    if (mpiIo) {
      try (MpiFile file =
          (flags.has("-F") ? mpi.self() : mpi.world()).openFile(path(rank), modes)) {
        offsets(rank, offset -> move(file, offset, buffer, write));
        if (syncs) {
          file.sync();
        }
      }
    } else {
      try (OpenFile file = mpi.storage().open(path(rank), modes)) {
        offsets(
            rank,
            write
                ? offset -> file.writeAt(offset, buffer)
                : offset -> requireWhole(file.readAt(offset, buffer)));
        if (syncs) {
          file.sync();
        }
      }
    }
  }

  private void move(MpiFile file, long offset, Buffer buffer, boolean write) {
    if (!write) {
      requireWhole(flags.has("-c") ? file.readAtAll(offset, buffer) : file.readAt(offset, buffer));
    } else if (flags.has("-c")) {
      file.writeAtAll(offset, buffer);
    } else {
      file.writeAt(offset, buffer);
    }
  }

  private void requireWhole(long bytes) {
    if (bytes < transferBytes) {
      throw new MpiException(
          "ior: the file ends too soon. Write it first, with the same sizes and -k");
    }
  }

  private void offsets(int rank, LongConsumer transfer) {
    for (long segment = 0; segment < segments; segment++) {
      long block = flags.has("-F") ? segment : segment * mpi.world().size() + rank;
      for (long offset = 0; offset < blockBytes; offset += transferBytes) {
        transfer.accept(block * blockBytes + offset);
      }
    }
  }
}
