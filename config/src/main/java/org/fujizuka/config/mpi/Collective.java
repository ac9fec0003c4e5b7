package org.fujizuka.config.mpi;

import java.util.Locale;

/** The collective operations for which the library chooses an algorithm. */
public enum Collective {
  BARRIER,
  BCAST,
  REDUCE,
  GATHER,
  GATHERV,
  ALLREDUCE,
  ALLTOALL,
  ALLTOALLV,
  ALLGATHER,
  ALLGATHERV,
  ALLTOALLW,
  SCATTER,
  SCATTERV,
  REDUCE_SCATTER,
  REDUCE_SCATTER_BLOCK,
  SCAN,
  EXSCAN;

  /** Whether the caller names a root. */
  public boolean isRooted() {
    return switch (this) {
      case BCAST, REDUCE, GATHER, GATHERV, SCATTER, SCATTERV -> true;
      default -> false;
    };
  }

  /** Its name in MCA parameters and preset keys, such as {@code reduce_scatter}. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Its name in the statistics, such as {@code Reduce_scatter}. */
  public String title() {
    return name().charAt(0) + key().substring(1);
  }
}
