package org.fujizuka.workloads;

import java.util.List;
import java.util.Locale;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.acp.Acp;
import org.fujizuka.mpi.acp.AcpCollective;
import org.fujizuka.mpi.acp.CopyList;

/**
 * {@code builtin:acp}: rounds of one of ACP's collectives, with sizes for contents. It does not
 * start MPI.
 */
final class AcpRounds {
  private static final String KINDS =
      "broadcast|flat-broadcast|chain-broadcast|gather|scatter|allgather|alltoall";

  private AcpRounds() {}

  static void main(List<String> arguments) {
    try (Acp acp = Acp.init()) {
      try {
        if (arguments.size() < 2 || !arguments.getFirst().toLowerCase(Locale.ROOT).matches(KINDS)) {
          throw new IllegalArgumentException("name a collective and its bytes");
        }
        Flags flags =
            new Flags(arguments.subList(2, arguments.size()), List.of(), List.of("--rounds"));
        run(
            acp,
            arguments.getFirst().toLowerCase(Locale.ROOT),
            Flags.number("BYTES", arguments.get(1), 1L << 33),
            flags.number("--rounds", 1, 1 << 20));
      } catch (IllegalArgumentException mistake) {
        if (acp.rank() == 0) {
          System.err.println("usage: acp " + KINDS + " BYTES [--rounds N]");
          acp.abort(String.valueOf(mistake.getMessage()));
        }
      }
    }
  }

  private static void run(Acp acp, String kind, long bytes, long rounds) {
    Buffer block = Buffer.ofSize(bytes);
    CopyList list =
        switch (kind) {
          case "broadcast" -> CopyList.broadcast(0, bytes);
          case "flat-broadcast" -> CopyList.flatBroadcast(0, bytes);
          case "chain-broadcast" -> CopyList.chainBroadcast(0, bytes);
          case "gather" -> CopyList.gather(0, bytes);
          case "scatter" -> CopyList.scatter(0, bytes);
          case "allgather" -> CopyList.allgather(bytes);
          default -> CopyList.alltoall(bytes);
        };
    Buffer[] buffers = {block};
    if (kind.startsWith("all") || (acp.rank() == 0 && !kind.endsWith("broadcast"))) {
      Buffer all = Buffer.ofSize(bytes * acp.procs());
      buffers = new Buffer[] {kind.equals("alltoall") ? all : block, all};
    }
    AcpCollective collective = acp.create(list, acp.everyone(), 0, buffers);
    double seconds = 0;
    for (long round = 0; round < rounds; round++) {
      double start = acp.wtime();
      collective.ready();
      if (acp.rank() == 0) {
        collective.start();
      }
      collective.await();
      seconds = acp.wtime() - start;
    }
    if (acp.rank() == 0) {
      Acp.Memory memory = acp.memory();
      System.out.printf(
          Locale.ROOT,
          "acp %s of %d bytes on %d ranks: round %d took %.9f s%n"
              + "ACP at the master: %.6f MB for GAs and the list, %.6f MB with the basic layer%n"
              + "MPI in the same job: %.1f MB after MPI_Init, %.1f MB with every rank as a peer%n",
          kind,
          bytes,
          acp.procs(),
          rounds,
          seconds,
          memory.masterBytes() / 1e6,
          (memory.masterBytes() + memory.basicBytes()) / 1e6,
          memory.mpiLeastBytes() / 1e6,
          memory.mpiMostBytes() / 1e6);
    }
    collective.free();
  }
}
