package org.fujizuka.config.mpi;

import org.fujizuka.config.preset.Preset;

/** The times and widths of collectives in software. The preset explains each one. */
public record CollectiveCosts(
    long entryPs,
    long selectPs,
    long messagePs,
    long blockPs,
    long countPs,
    double combinePsPerByte,
    long directSetupPs,
    long putPs,
    long putArrivalPs,
    int chains,
    int fanOutInNode,
    int batchPeers) {
  public static CollectiveCosts of(Preset preset) {
    return new CollectiveCosts(
        preset.picos("mpi.collectives.entry-ns"),
        preset.picos("mpi.collectives.select-ns"),
        preset.picos("mpi.collectives.message-ns"),
        preset.picos("mpi.collectives.block-ns"),
        preset.picos("mpi.collectives.count-ns"),
        1e3 * preset.number("mpi.collectives.combine-ns-per-byte", 0, 10),
        preset.picos("mpi.collectives.direct-setup-ns"),
        preset.picos("mpi.collectives.put-ns"),
        preset.picos("mpi.collectives.put-arrival-ns"),
        preset.count("mpi.collectives.chains", 1, 32),
        preset.count("mpi.collectives.fan-out-in-node", 1, 256),
        preset.count("mpi.collectives.batch-peers", 1, 1 << 20));
  }
}
