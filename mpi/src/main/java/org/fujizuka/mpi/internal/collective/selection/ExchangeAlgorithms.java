package org.fujizuka.mpi.internal.collective.selection;

import static org.fujizuka.config.mpi.Collective.ALLGATHER;
import static org.fujizuka.config.mpi.Collective.ALLGATHERV;
import static org.fujizuka.config.mpi.Collective.ALLTOALL;
import static org.fujizuka.config.mpi.Collective.ALLTOALLV;
import static org.fujizuka.config.mpi.Collective.ALLTOALLW;
import static org.fujizuka.config.mpi.Collective.BARRIER;
import static org.fujizuka.config.mpi.Collective.GATHER;
import static org.fujizuka.config.mpi.Collective.GATHERV;
import static org.fujizuka.mpi.internal.collective.Algorithm.Origin.MPICH;
import static org.fujizuka.mpi.internal.collective.Algorithm.Origin.OPEN_MPI;
import static org.fujizuka.mpi.internal.collective.Algorithm.Origin.TOFU;
import static org.fujizuka.mpi.internal.collective.Requirement.BOX;
import static org.fujizuka.mpi.internal.collective.Requirement.EQUAL_NODES;
import static org.fujizuka.mpi.internal.collective.Requirement.EVEN_RANKS;
import static org.fujizuka.mpi.internal.collective.Requirement.ONE_NODE;
import static org.fujizuka.mpi.internal.collective.Requirement.POWER_OF_TWO_RANKS;
import static org.fujizuka.mpi.internal.collective.Requirement.THREE_EVEN_AXES;
import static org.fujizuka.mpi.internal.collective.Requirement.TWO_LEVELS;
import static org.fujizuka.mpi.internal.collective.Requirement.TWO_RANKS;
import static org.fujizuka.mpi.internal.collective.Requirement.WHOLE_UNITS;
import static org.fujizuka.mpi.internal.collective.ScratchBound.DATA;

import java.util.List;
import org.fujizuka.mpi.internal.collective.Algorithm;
import org.fujizuka.mpi.internal.collective.ScratchBound;
import org.fujizuka.mpi.internal.collective.TwoLevel;
import org.fujizuka.mpi.internal.collective.exchange.BruckAllgather;
import org.fujizuka.mpi.internal.collective.exchange.BruckAlltoall;
import org.fujizuka.mpi.internal.collective.exchange.BruckBarrier;
import org.fujizuka.mpi.internal.collective.exchange.DoublingAllgather;
import org.fujizuka.mpi.internal.collective.exchange.DoublingBarrier;
import org.fujizuka.mpi.internal.collective.exchange.GatherThenBcast;
import org.fujizuka.mpi.internal.collective.exchange.LinearAlltoall;
import org.fujizuka.mpi.internal.collective.exchange.NeighborAllgather;
import org.fujizuka.mpi.internal.collective.exchange.PairwiseAlltoall;
import org.fujizuka.mpi.internal.collective.exchange.RingAllgather;
import org.fujizuka.mpi.internal.collective.tofu.DoubleSpread;
import org.fujizuka.mpi.internal.collective.tofu.TorusAllgather;
import org.fujizuka.mpi.internal.collective.tofu.TorusAlltoall;
import org.fujizuka.mpi.internal.statistics.Counters;

/** Declares the algorithms of barrier, allgather and all-to-all. See {@link Algorithms}. */
final class ExchangeAlgorithms {

  private ExchangeAlgorithms() {}

  static List<Algorithm> barrier() {
    Algorithm bruck = Algorithm.of(BARRIER, OPEN_MPI, 4, "bruck").runs(BruckBarrier::new);
    return List.of(
        bruck,
        Algorithm.of(BARRIER, OPEN_MPI, 3, "recursive_doubling").runs(DoublingBarrier::new),
        Algorithm.of(BARRIER, OPEN_MPI, 5, "two_proc").needs(TWO_RANKS).runs(DoublingBarrier::new),
        Algorithm.of(BARRIER, MPICH, 400, "two_level")
            .needs(TWO_LEVELS)
            .runs(
                TwoLevel.inNode(BARRIER)
                    .then(TwoLevel.amongLeaders(BARRIER))
                    .then(TwoLevel.releaseNode())),
        Algorithm.of(BARRIER, MPICH, 401, "slots").runs(bruck.body().inSlots()));
  }

  static List<Algorithm> allgather() {
    Algorithm bruck =
        Algorithm.of(ALLGATHER, OPEN_MPI, 2, "bruck").scratch(DATA).runs(BruckAllgather::start);
    Algorithm ring = Algorithm.of(ALLGATHER, OPEN_MPI, 4, "ring").runs(RingAllgather::start);
    return List.of(
        Algorithm.of(ALLGATHER, OPEN_MPI, 1, "linear").runs(new GatherThenBcast(GATHER)),
        bruck,
        Algorithm.of(ALLGATHER, OPEN_MPI, 3, "recursive_doubling")
            .needsOrElse(POWER_OF_TWO_RANKS, bruck)
            .runs(DoublingAllgather::start),
        ring,
        Algorithm.of(ALLGATHER, OPEN_MPI, 5, "neighbor")
            .needsOrElse(EVEN_RANKS, ring)
            .runs(NeighborAllgather::start),
        Algorithm.of(ALLGATHER, TOFU, 100, "gtbc").needs(BOX).runs(new GatherThenBcast(GATHER)),
        Algorithm.of(ALLGATHER, TOFU, 101, "3dtorus_fm")
            .shortName("3dtorus")
            .needs(BOX, EQUAL_NODES)
            .scratch(DATA)
            .runs(TorusAllgather::start),
        Algorithm.of(ALLGATHER, TOFU, 102, "3dtorus_sm")
            .needs(BOX, EQUAL_NODES)
            .scratch(DATA)
            .runs(TorusAllgather::savingMemory));
  }

  static List<Algorithm> allgatherv() {
    Algorithm ring = Algorithm.of(ALLGATHERV, OPEN_MPI, 3, "ring").runs(RingAllgather::start);
    return List.of(
        Algorithm.of(ALLGATHERV, OPEN_MPI, 1, "default").runs(new GatherThenBcast(GATHERV)),
        Algorithm.of(ALLGATHERV, OPEN_MPI, 2, "bruck").scratch(DATA).runs(BruckAllgather::startV),
        ring,
        Algorithm.of(ALLGATHERV, OPEN_MPI, 4, "neighbor")
            .needsOrElse(EVEN_RANKS, ring)
            .runs(NeighborAllgather::start),
        Algorithm.of(ALLGATHERV, TOFU, 100, "gtvbc").needs(BOX).runs(new GatherThenBcast(GATHERV)),
        Algorithm.of(ALLGATHERV, TOFU, 101, "3dtorus_fm")
            .shortName("3dtorus")
            .needs(BOX, EQUAL_NODES)
            .scratch(DATA)
            .runs(TorusAllgather::start),
        Algorithm.of(ALLGATHERV, TOFU, 102, "3dtorus_sm")
            .needs(BOX, EQUAL_NODES)
            .scratch(DATA)
            .runs(TorusAllgather::savingMemory));
  }

  static List<Algorithm> alltoall() {
    return List.of(
        Algorithm.of(ALLTOALL, OPEN_MPI, 1, "linear").runs(LinearAlltoall::start),
        Algorithm.of(ALLTOALL, OPEN_MPI, 2, "pairwise").runs(PairwiseAlltoall::start),
        Algorithm.of(ALLTOALL, OPEN_MPI, 3, "modified_bruck")
            .scratch(ScratchBound.ofWholes(2))
            .runs(BruckAlltoall::start),
        // With no limit on its requests, which is Open MPI's default, it is the linear one.
        Algorithm.of(ALLTOALL, OPEN_MPI, 4, "linear_sync").runs(LinearAlltoall::start),
        Algorithm.of(ALLTOALL, TOFU, 100, "doublespread")
            .scratch(ScratchBound.ADDRESSES)
            .runs(DoubleSpread::start),
        Algorithm.of(ALLTOALL, TOFU, 101, "blacc3d")
            .needs(BOX, THREE_EVEN_AXES, EQUAL_NODES)
            .scratch(ScratchBound.ADDRESSES)
            .runs(TorusAlltoall::inBalancedRounds),
        Algorithm.of(ALLTOALL, TOFU, 102, "blacc6d")
            .needs(BOX, WHOLE_UNITS, EQUAL_NODES)
            .scratch(ScratchBound.ADDRESSES)
            .countedAs(Counters.Category.SIX_D)
            .runs(TorusAlltoall::inMixedRounds),
        Algorithm.of(ALLTOALL, TOFU, 103, "crp").needs(ONE_NODE).runs(DoubleSpread::inOneNode),
        Algorithm.of(ALLTOALL, MPICH, 400, "batches").runs(LinearAlltoall::inBatches));
  }

  static List<Algorithm> alltoallv() {
    return List.of(
        Algorithm.of(ALLTOALLV, OPEN_MPI, 1, "basic_linear").runs(LinearAlltoall::start),
        Algorithm.of(ALLTOALLV, OPEN_MPI, 2, "pairwise").runs(PairwiseAlltoall::start),
        Algorithm.of(ALLTOALLV, TOFU, 100, "doublespread").runs(DoubleSpread::startV));
  }

  static List<Algorithm> alltoallw() {
    return List.of(
        Algorithm.of(ALLTOALLW, OPEN_MPI, 1, "basic_linear").runs(LinearAlltoall::start));
  }
}
