package org.fujizuka.config.mpi;

import java.util.List;
import org.fujizuka.config.preset.Preset;

/** The terms of the formula for the MPI library's memory. The preset explains each one. */
public record MemoryFormula(
    int peerBytes,
    int smallBufferBytes,
    int selfSendBytes,
    int pooledLargeBufferBytes,
    int requestBytes,
    List<Row> rows) {
  /** The terms that depend on the ranks on a node, for up to {@code ranks} of them. */
  public record Row(int ranks, long baseBytes, int processBytes, int memberBytes) {}

  public static MemoryFormula of(Preset preset) {
    return new MemoryFormula(
        preset.count("mpi.memory.peer-bytes", 0),
        preset.count("mpi.memory.small-buffer-bytes", 0),
        preset.count("mpi.memory.self-send-bytes", 0),
        preset.count("mpi.memory.pooled-large-buffer-bytes", 1024),
        preset.count("mpi.memory.request-bytes", 0),
        preset.tables("mpi.memory.by-ranks-on-node").stream()
            .map(
                row ->
                    new Row(
                        row.getInt("ranks"),
                        (long) row.getInt("base-mib") << 20,
                        row.getInt("process-bytes"),
                        row.getInt("member-bytes")))
            .toList());
  }

  public Row row(int ranksOnNode) {
    return rows.stream()
        .filter(row -> row.ranks() >= ranksOnNode)
        .findFirst()
        .orElse(rows.getLast());
  }
}
