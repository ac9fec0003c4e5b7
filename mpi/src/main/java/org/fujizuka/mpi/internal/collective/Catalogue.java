package org.fujizuka.mpi.internal.collective;

import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.group.Box;

/** Runs an algorithm by the name that {@link Collective} declares for it. */
public final class Catalogue {
  private Catalogue() {}

  public static void run(Collective collective, String name, Team team, Operands operands) {
    switch (collective) {
      case BARRIER -> barrier(name, team, operands);
      case BCAST -> bcast(name, team, operands);
      case REDUCE -> reduce(name, team, operands);
      case ALLREDUCE -> allreduce(name, team, operands);
      case GATHER, GATHERV -> gather(name, team, operands, collective == Collective.GATHER);
      case SCATTER, SCATTERV -> scatter(name, team, operands);
      case ALLGATHER, ALLGATHERV ->
          allgather(name, team, operands, collective == Collective.ALLGATHER);
      case ALLTOALL, ALLTOALLV, ALLTOALLW ->
          alltoall(name, team, operands, collective == Collective.ALLTOALL);
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> reduceScatter(name, team, operands);
      case SCAN, EXSCAN -> scan(name, team, operands.data(), collective == Collective.EXSCAN);
    }
  }

  private static IllegalStateException unknown(String name) {
    return new IllegalStateException("algorithm " + name + " is declared but not built");
  }

  private static void barrier(String name, Team team, Operands operands) {
    switch (name) {
      case "bruck" -> BruckBarrier.run(team);
      case "slots" -> BruckBarrier.run(team.inSlots());
      case "two_level" -> TwoLevel.barrier(team);
      case "recursive_doubling", "two_proc" -> DoublingBarrier.run(team, operands);
      default -> throw unknown(name);
    }
  }

  private static void bcast(String name, Team team, Operands operands) {
    int root = operands.root();
    switch (name) {
      case "basic_linear" -> TreeBcast.run(team, operands.inSegments(0), Tree.flat(team, root));
      case "chain" -> TreeBcast.run(team, operands, Tree.chain(team, root));
      case "pipeline" -> TreeBcast.run(team, operands, Tree.pipeline(team, root));
      case "binary_tree" -> TreeBcast.run(team, operands, Tree.binary(team, root));
      case "binomial" -> TreeBcast.binomial(team, operands);
      case "two_level" -> TwoLevel.bcast(team, operands.data(), root);
      case "scatter_doubling", "scatter_ring" ->
          ScatterBcast.run(team, operands, name.endsWith("doubling"));
      case "split_binary_tree" -> SplitBinaryBcast.run(team, operands);
      case "trinaryx3", "trinaryx6" -> trinaryx(name, team, operands).bcast();
      case "bintree3d", "bintree6d" -> Forest.binary(team, operands, box(name, team)).bcast();
      default -> throw unknown(name);
    }
  }

  private static Forest trinaryx(String name, Team team, Operands operands) {
    return Forest.trinaryx(team, operands, name.endsWith("6"));
  }

  /** A 6d algorithm uses the machine's own axes where the nodes fill a box on those too. */
  private static Box box(String name, Team team) {
    return team.footprint()
        .physical()
        .filter(_ -> name.endsWith("6d"))
        .or(team.footprint()::logical)
        .orElseThrow();
  }

  private static void reduce(String name, Team team, Operands operands) {
    int root = operands.root();
    switch (name) {
      case "linear" -> LinearReduce.run(team, operands);
      case "chain" -> TreeReduce.run(team, operands, Tree.chain(team, root));
      case "pipeline" -> TreeReduce.run(team, operands, Tree.pipeline(team, root));
      case "binary" -> TreeReduce.run(team, operands, Tree.binary(team, root));
      case "binomial" -> TreeReduce.binomial(team, operands);
      case "two_level" -> TwoLevel.reduce(team, operands.data(), root);
      case "rabenseifner" -> Rabenseifner.reduce(team, operands.data(), root);
      case "in-order_binary" -> TreeReduce.inOrder(team, operands);
      case "trinaryx3", "trinaryx6" -> trinaryx(name, team, operands).reduce();
      default -> throw unknown(name);
    }
  }

  private static void allreduce(String name, Team team, Operands operands) {
    switch (name) {
      case "basic_linear" -> Compositions.linearAllreduce(team, operands);
      case "nonoverlapping", "rdbc" -> Compositions.reduceThenBcast(team, operands);
      case "recursive_doubling" -> DoublingAllreduce.run(team, operands);
      case "ring" -> Ring.allreduce(team, operands);
      case "two_level" -> TwoLevel.allreduce(team, operands.data());
      case "slots" -> DoublingAllreduce.run(team.inSlots(), operands);
      case "rabenseifner" -> Rabenseifner.allreduce(team, operands.data());
      case "trinaryx3", "trinaryx6" -> trinaryx(name, team, operands).allreduce();
      default -> throw unknown(name);
    }
  }

  private static void gather(String name, Team team, Operands operands, boolean equalBlocks) {
    switch (name) {
      case "basic_linear", "default" -> LinearGather.gather(team, operands);
      case "binomial" -> BinomialGather.gather(team, operands);
      case "simple" -> SimpleGather.run(team, operands, equalBlocks);
      default -> throw unknown(name);
    }
  }

  private static void scatter(String name, Team team, Operands operands) {
    switch (name) {
      case "basic_linear" -> LinearGather.scatter(team, operands);
      case "binomial" -> BinomialGather.scatter(team, operands);
      case "use_bcast" -> Compositions.scatterByBcast(team, operands);
      default -> throw unknown(name);
    }
  }

  private static void allgather(String name, Team team, Operands operands, boolean equalBlocks) {
    Parts parts = operands.parts();
    switch (name) {
      case "linear", "default", "gtbc", "gtvbc" ->
          Compositions.gatherThenBcast(
              team, parts, equalBlocks ? Collective.GATHER : Collective.GATHERV);
      case "bruck" -> BruckAllgather.run(team, parts, !equalBlocks);
      case "recursive_doubling" -> DoublingAllgather.run(team, operands);
      case "ring" -> Ring.gather(team, parts, 0);
      case "neighbor" -> NeighborAllgather.run(team, operands);
      case "3dtorus_fm", "3dtorus_sm" -> TorusAllgather.run(team, operands);
      default -> throw unknown(name);
    }
  }

  private static void alltoall(String name, Team team, Operands operands, boolean equalBlocks) {
    team.copy(operands.parts().get(team.rank()), operands.received().get(team.rank()));
    switch (name) {
      case "linear", "basic_linear" -> LinearAlltoall.run(team, operands, team.size());
      case "batches" -> LinearAlltoall.run(team, operands, LinearAlltoall.MPICH_BATCH);
      case "pairwise" -> PairwiseAlltoall.run(team, operands);
      case "modified_bruck" -> BruckAlltoall.run(team, operands);
      case "doublespread" -> DoubleSpread.run(team, operands, equalBlocks);
      case "crp" -> DoubleSpread.spread(team, operands.parts(), operands.received(), 0);
      case "blacc3d", "blacc6d" -> TorusAlltoall.run(team, operands, box(name, team));
      default -> throw unknown(name);
    }
  }

  private static void reduceScatter(String name, Team team, Operands operands) {
    // A receive buffer has room for one block only, so whoever sums the vector needs more.
    boolean rooted = name.equals("non-overlapping") || name.equals("basic_linear");
    team.hold(rooted && team.rank() != 0 ? 0 : operands.parts().whole().bytes());
    switch (name) {
      case "non-overlapping" ->
          Compositions.reduceThenScatter(team, operands.parts(), Collective.SCATTERV);
      case "basic_linear" ->
          Compositions.reduceThenScatter(team, operands.parts(), Collective.SCATTER);
      case "recursive_halving" -> HalvingReduceScatter.run(team, operands);
      case "ring" -> Ring.combine(team, operands.parts(), 0);
      default -> throw unknown(name);
    }
  }

  private static void scan(String name, Team team, Buffer data, boolean exclusive) {
    switch (name) {
      case "linear" -> LinearScan.run(team, data, exclusive);
      case "recursive_doubling" -> DoublingScan.run(team, data, exclusive);
      default -> throw unknown(name);
    }
  }
}
