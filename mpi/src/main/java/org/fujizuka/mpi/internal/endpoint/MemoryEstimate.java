package org.fujizuka.mpi.internal.endpoint;

import org.fujizuka.config.Machine;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.jobs.placement.Placement;

/** What the library holds in each process, for a check before the run. */
public record MemoryEstimate(long leastBytes, long mostBytes) {
  /** The least is held after {@code MPI_Init}, and the most once every other rank is a peer. */
  public static MemoryEstimate of(Machine machine, Mca mca, Placement placement) {
    Tuning tuning = Tuning.of(machine, mca, placement);
    return new MemoryEstimate(
        tuning.memoryBytes(0, placement.ranks()),
        tuning.memoryBytes(placement.ranks() - 1, placement.ranks()));
  }
}
