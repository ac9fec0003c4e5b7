package org.fujizuka.mpi.internal.collective.selection;

import java.util.List;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.internal.collective.Algorithm;

/**
 * Every collective algorithm. To add one, write its body and add a declaration to its collective's
 * list, in the method that is named below. MCA parameters, selection rules, the statistics, the
 * reference page and {@code EveryAlgorithmTest} all take it from that list.
 *
 * <p>The first of each list must apply to every call, since it runs when no rule gives another.
 */
public final class Algorithms {
  public static final AlgorithmCatalogue ALL = new AlgorithmCatalogue(Algorithms::declared);

  private Algorithms() {}

  private static List<Algorithm> declared(Collective collective) {
    return switch (collective) {
      case BARRIER -> ExchangeAlgorithms.barrier();
      case BCAST -> RootedAlgorithms.bcast();
      case REDUCE -> ReductionAlgorithms.reduce();
      case ALLREDUCE -> ReductionAlgorithms.allreduce();
      case GATHER -> RootedAlgorithms.gather();
      case GATHERV -> RootedAlgorithms.gatherv();
      case SCATTER -> RootedAlgorithms.scatter();
      case SCATTERV -> RootedAlgorithms.scatterv();
      case ALLGATHER -> ExchangeAlgorithms.allgather();
      case ALLGATHERV -> ExchangeAlgorithms.allgatherv();
      case ALLTOALL -> ExchangeAlgorithms.alltoall();
      case ALLTOALLV -> ExchangeAlgorithms.alltoallv();
      case ALLTOALLW -> ExchangeAlgorithms.alltoallw();
      case REDUCE_SCATTER -> ReductionAlgorithms.reduceScatter();
      case REDUCE_SCATTER_BLOCK -> ReductionAlgorithms.reduceScatterBlock();
      case SCAN -> ReductionAlgorithms.scan();
      case EXSCAN -> ReductionAlgorithms.exscan();
    };
  }
}
