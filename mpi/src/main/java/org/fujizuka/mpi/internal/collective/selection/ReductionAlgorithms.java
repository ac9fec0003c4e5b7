package org.fujizuka.mpi.internal.collective.selection;

import static org.fujizuka.config.mpi.Collective.ALLREDUCE;
import static org.fujizuka.config.mpi.Collective.BCAST;
import static org.fujizuka.config.mpi.Collective.EXSCAN;
import static org.fujizuka.config.mpi.Collective.REDUCE;
import static org.fujizuka.config.mpi.Collective.REDUCE_SCATTER;
import static org.fujizuka.config.mpi.Collective.REDUCE_SCATTER_BLOCK;
import static org.fujizuka.config.mpi.Collective.SCAN;
import static org.fujizuka.config.mpi.Collective.SCATTER;
import static org.fujizuka.config.mpi.Collective.SCATTERV;
import static org.fujizuka.mpi.internal.collective.Algorithm.Origin.MPICH;
import static org.fujizuka.mpi.internal.collective.Algorithm.Origin.OPEN_MPI;
import static org.fujizuka.mpi.internal.collective.Algorithm.Origin.TOFU;
import static org.fujizuka.mpi.internal.collective.Requirement.BOX;
import static org.fujizuka.mpi.internal.collective.Requirement.COMMUTATIVE;
import static org.fujizuka.mpi.internal.collective.Requirement.ELEMENT_PER_FOLDED_RANK;
import static org.fujizuka.mpi.internal.collective.Requirement.ELEMENT_PER_RANK;
import static org.fujizuka.mpi.internal.collective.Requirement.NO_AXIS_OF_TWO;
import static org.fujizuka.mpi.internal.collective.Requirement.PREDEFINED_OPERATION;
import static org.fujizuka.mpi.internal.collective.Requirement.TWO_LEVELS;
import static org.fujizuka.mpi.internal.collective.Requirement.TWO_TNIS_PER_AXIS;
import static org.fujizuka.mpi.internal.collective.ScratchBound.DATA;

import java.util.List;
import org.fujizuka.mpi.internal.collective.Algorithm;
import org.fujizuka.mpi.internal.collective.ScratchBound;
import org.fujizuka.mpi.internal.collective.Tree;
import org.fujizuka.mpi.internal.collective.TwoLevel;
import org.fujizuka.mpi.internal.collective.reduction.DoublingAllreduce;
import org.fujizuka.mpi.internal.collective.reduction.DoublingScan;
import org.fujizuka.mpi.internal.collective.reduction.HalvingReduceScatter;
import org.fujizuka.mpi.internal.collective.reduction.LinearAllreduce;
import org.fujizuka.mpi.internal.collective.reduction.LinearReduce;
import org.fujizuka.mpi.internal.collective.reduction.LinearScan;
import org.fujizuka.mpi.internal.collective.reduction.Rabenseifner;
import org.fujizuka.mpi.internal.collective.reduction.ReduceThenBcast;
import org.fujizuka.mpi.internal.collective.reduction.ReduceThenScatter;
import org.fujizuka.mpi.internal.collective.reduction.RingAllreduce;
import org.fujizuka.mpi.internal.collective.reduction.RingReduceScatter;
import org.fujizuka.mpi.internal.collective.reduction.TreeReduce;
import org.fujizuka.mpi.internal.collective.tofu.Forest;

/**
 * Declares the algorithms of reduce, allreduce, reduce-scatter and scan. See {@link Algorithms}.
 */
final class ReductionAlgorithms {

  private ReductionAlgorithms() {}

  static List<Algorithm> reduce() {
    ScratchBound ofTree = DATA.plusSegments(2);
    Algorithm binomial =
        Algorithm.of(REDUCE, OPEN_MPI, 5, "binomial")
            .needs(COMMUTATIVE)
            .scratch(ofTree)
            .runs(TreeReduce.up(Tree::inOrderBinomial));
    return List.of(
        Algorithm.of(REDUCE, OPEN_MPI, 1, "linear")
            .scratch(ScratchBound.ofWholes(2))
            .runs(LinearReduce::start),
        Algorithm.of(REDUCE, OPEN_MPI, 2, "chain")
            .needs(COMMUTATIVE)
            .scratch(ofTree)
            .runs(TreeReduce.up(Tree::chain)),
        Algorithm.of(REDUCE, OPEN_MPI, 3, "pipeline")
            .needs(COMMUTATIVE)
            .scratch(ofTree)
            .runs(TreeReduce.up(Tree::pipeline)),
        Algorithm.of(REDUCE, OPEN_MPI, 4, "binary")
            .needs(COMMUTATIVE)
            .scratch(ofTree)
            .runs(TreeReduce.up(Tree::binary)),
        binomial,
        Algorithm.of(REDUCE, OPEN_MPI, 6, "in-order_binary")
            .scratch(ofTree)
            .runs(TreeReduce::inOrder),
        Algorithm.of(REDUCE, TOFU, 100, "trinaryx6")
            .shortName("trix6")
            .needs(COMMUTATIVE, BOX, TWO_TNIS_PER_AXIS, NO_AXIS_OF_TWO)
            .scratch(ScratchBound.NONE.plusSegments(6))
            .runs(Forest.reduce(Forest.TRINARYX6)),
        Algorithm.of(REDUCE, TOFU, 101, "trinaryx3")
            .shortName("trix3")
            .needs(COMMUTATIVE, BOX)
            .scratch(ScratchBound.NONE.plusSegments(3))
            .runs(Forest.reduce(Forest.TRINARYX3)),
        Algorithm.of(REDUCE, MPICH, 400, "two_level")
            .needs(COMMUTATIVE, TWO_LEVELS)
            .runs(
                TwoLevel.inNode(REDUCE)
                    .then(TwoLevel.amongLeaders(REDUCE))
                    .then(TwoLevel.leaderToRoot())),
        Algorithm.of(REDUCE, MPICH, 401, "rabenseifner")
            .needs(COMMUTATIVE, PREDEFINED_OPERATION)
            .needsOrElse(ELEMENT_PER_FOLDED_RANK, binomial)
            .scratch(DATA)
            .runs(Rabenseifner::reduce));
  }

  static List<Algorithm> allreduce() {
    Algorithm doubling =
        Algorithm.of(ALLREDUCE, OPEN_MPI, 3, "recursive_doubling")
            .scratch(DATA)
            .runs(DoublingAllreduce::new);
    return List.of(
        Algorithm.of(ALLREDUCE, OPEN_MPI, 1, "basic_linear")
            .scratch(ScratchBound.ofWholes(2))
            .runs(LinearAllreduce::start),
        Algorithm.of(ALLREDUCE, OPEN_MPI, 2, "nonoverlapping").runs(ReduceThenBcast::start),
        doubling,
        Algorithm.of(ALLREDUCE, OPEN_MPI, 4, "ring")
            .needs(COMMUTATIVE)
            .needsOrElse(ELEMENT_PER_RANK, doubling)
            .scratch(ScratchBound.NONE.plusShares(1))
            .runs(RingAllreduce::start),
        Algorithm.of(ALLREDUCE, OPEN_MPI, 5, "segmented_ring")
            .needs(COMMUTATIVE)
            .needsOrElse(ELEMENT_PER_RANK, doubling)
            .scratch(ScratchBound.NONE.plusShares(1))
            .runs(RingAllreduce::inSegments),
        Algorithm.of(ALLREDUCE, TOFU, 100, "rdbc")
            .needs(COMMUTATIVE, BOX)
            .runs(ReduceThenBcast::start),
        Algorithm.of(ALLREDUCE, TOFU, 101, "trinaryx6")
            .shortName("trix6")
            .needs(COMMUTATIVE, BOX, TWO_TNIS_PER_AXIS, NO_AXIS_OF_TWO)
            .scratch(ScratchBound.NONE.plusSegments(6))
            .runs(Forest.allreduce(Forest.TRINARYX6)),
        Algorithm.of(ALLREDUCE, TOFU, 102, "trinaryx3")
            .shortName("trix3")
            .needs(COMMUTATIVE, BOX)
            .scratch(ScratchBound.NONE.plusSegments(3))
            .runs(Forest.allreduce(Forest.TRINARYX3)),
        Algorithm.of(ALLREDUCE, MPICH, 400, "two_level")
            .needs(COMMUTATIVE, TWO_LEVELS)
            .runs(
                TwoLevel.inNode(REDUCE)
                    .then(TwoLevel.amongLeaders(ALLREDUCE))
                    .then(TwoLevel.inNode(BCAST))),
        Algorithm.of(ALLREDUCE, MPICH, 401, "slots")
            .needs(PREDEFINED_OPERATION)
            .scratch(DATA)
            .runs(doubling.body().inSlots()),
        Algorithm.of(ALLREDUCE, MPICH, 402, "rabenseifner")
            .needs(COMMUTATIVE, PREDEFINED_OPERATION)
            .needsOrElse(ELEMENT_PER_FOLDED_RANK, doubling)
            .scratch(DATA)
            .runs(Rabenseifner::allreduce));
  }

  static List<Algorithm> reduceScatter() {
    return List.of(
        Algorithm.of(REDUCE_SCATTER, OPEN_MPI, 1, "non-overlapping")
            .scratch(DATA)
            .runs(new ReduceThenScatter(SCATTERV)),
        Algorithm.of(REDUCE_SCATTER, OPEN_MPI, 2, "recursive_halving")
            .needs(COMMUTATIVE)
            .scratch(ScratchBound.ofWholes(2))
            .runs(HalvingReduceScatter::start),
        Algorithm.of(REDUCE_SCATTER, OPEN_MPI, 3, "ring")
            .needs(COMMUTATIVE)
            .scratch(DATA.plusShares(1))
            .runs(RingReduceScatter::start));
  }

  static List<Algorithm> reduceScatterBlock() {
    return List.of(
        Algorithm.of(REDUCE_SCATTER_BLOCK, OPEN_MPI, 1, "basic_linear")
            .scratch(DATA)
            .runs(new ReduceThenScatter(SCATTER)));
  }

  static List<Algorithm> scan() {
    return List.of(
        Algorithm.of(SCAN, OPEN_MPI, 1, "linear").scratch(DATA).runs(LinearScan::inclusive),
        Algorithm.of(SCAN, OPEN_MPI, 2, "recursive_doubling")
            .scratch(ScratchBound.ofWholes(2))
            .runs(DoublingScan::inclusive));
  }

  static List<Algorithm> exscan() {
    return List.of(
        Algorithm.of(EXSCAN, OPEN_MPI, 1, "linear").scratch(DATA).runs(LinearScan::exclusive),
        Algorithm.of(EXSCAN, OPEN_MPI, 2, "recursive_doubling")
            .scratch(ScratchBound.ofWholes(2))
            .runs(DoublingScan::exclusive));
  }
}
