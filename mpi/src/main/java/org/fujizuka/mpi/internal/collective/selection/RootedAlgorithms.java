package org.fujizuka.mpi.internal.collective.selection;

import static org.fujizuka.config.mpi.Collective.BCAST;
import static org.fujizuka.config.mpi.Collective.GATHER;
import static org.fujizuka.config.mpi.Collective.GATHERV;
import static org.fujizuka.config.mpi.Collective.SCATTER;
import static org.fujizuka.config.mpi.Collective.SCATTERV;
import static org.fujizuka.mpi.internal.collective.Algorithm.Origin.FUJITSU;
import static org.fujizuka.mpi.internal.collective.Algorithm.Origin.MPICH;
import static org.fujizuka.mpi.internal.collective.Algorithm.Origin.OPEN_MPI;
import static org.fujizuka.mpi.internal.collective.Algorithm.Origin.TOFU;
import static org.fujizuka.mpi.internal.collective.Requirement.BOX;
import static org.fujizuka.mpi.internal.collective.Requirement.NO_AXIS_OF_TWO;
import static org.fujizuka.mpi.internal.collective.Requirement.POWER_OF_TWO_RANKS;
import static org.fujizuka.mpi.internal.collective.Requirement.SAME_COUNT;
import static org.fujizuka.mpi.internal.collective.Requirement.TWO_LEVELS;
import static org.fujizuka.mpi.internal.collective.Requirement.TWO_TNIS_PER_AXIS;
import static org.fujizuka.mpi.internal.collective.ScratchBound.DATA;

import java.util.List;
import org.fujizuka.mpi.internal.collective.Algorithm;
import org.fujizuka.mpi.internal.collective.ScratchBound;
import org.fujizuka.mpi.internal.collective.Tree;
import org.fujizuka.mpi.internal.collective.TwoLevel;
import org.fujizuka.mpi.internal.collective.rooted.BcastScatter;
import org.fujizuka.mpi.internal.collective.rooted.BinomialGather;
import org.fujizuka.mpi.internal.collective.rooted.BinomialScatter;
import org.fujizuka.mpi.internal.collective.rooted.LinearGather;
import org.fujizuka.mpi.internal.collective.rooted.LinearScatter;
import org.fujizuka.mpi.internal.collective.rooted.ScatterBcast;
import org.fujizuka.mpi.internal.collective.rooted.SplitBinaryBcast;
import org.fujizuka.mpi.internal.collective.rooted.TreeBcast;
import org.fujizuka.mpi.internal.collective.tofu.Axes;
import org.fujizuka.mpi.internal.collective.tofu.Forest;
import org.fujizuka.mpi.internal.collective.tofu.SimpleGather;

/** Declares the algorithms of broadcast, gather and scatter. See {@link Algorithms}. */
final class RootedAlgorithms {

  private RootedAlgorithms() {}

  static List<Algorithm> bcast() {
    Algorithm binary =
        Algorithm.of(BCAST, OPEN_MPI, 5, "binary_tree").runs(TreeBcast.down(Tree::binary));
    Algorithm ring = Algorithm.of(BCAST, MPICH, 402, "scatter_ring").runs(ScatterBcast::thenRing);
    return List.of(
        Algorithm.of(BCAST, OPEN_MPI, 1, "basic_linear").runs(TreeBcast::linear),
        Algorithm.of(BCAST, OPEN_MPI, 2, "chain").runs(TreeBcast.down(Tree::chain)),
        Algorithm.of(BCAST, OPEN_MPI, 3, "pipeline").runs(TreeBcast.down(Tree::pipeline)),
        Algorithm.of(BCAST, OPEN_MPI, 4, "split_binary_tree")
            .needsOrElse(SAME_COUNT, binary)
            .runs(SplitBinaryBcast::start),
        binary,
        Algorithm.of(BCAST, OPEN_MPI, 6, "binomial").runs(TreeBcast.down(Tree::binomial)),
        Algorithm.of(BCAST, TOFU, 100, "trinaryx6")
            .shortName("trix6")
            .needs(BOX, TWO_TNIS_PER_AXIS, NO_AXIS_OF_TWO)
            .runs(Forest.bcast(Forest.TRINARYX6)),
        Algorithm.of(BCAST, TOFU, 101, "bintree3d")
            .shortName("bin3d")
            .needs(BOX)
            .runs(Forest.bcast(Forest.binary(Axes.LOGICAL))),
        Algorithm.of(BCAST, TOFU, 102, "trinaryx3")
            .shortName("trix3")
            .needs(BOX)
            .runs(Forest.bcast(Forest.TRINARYX3)),
        Algorithm.of(BCAST, TOFU, 103, "bintree6d")
            .shortName("bin6d")
            .needs(BOX, TWO_TNIS_PER_AXIS)
            .runs(Forest.bcast(Forest.binary(Axes.PHYSICAL))),
        Algorithm.of(BCAST, MPICH, 400, "two_level")
            .needs(TWO_LEVELS)
            .runs(
                TwoLevel.rootToItsLeader()
                    .then(TwoLevel.amongLeaders(BCAST))
                    .then(TwoLevel.inNode(BCAST))),
        Algorithm.of(BCAST, MPICH, 401, "scatter_doubling")
            .needsOrElse(POWER_OF_TWO_RANKS, ring)
            .runs(ScatterBcast::thenDoubling),
        ring);
  }

  static List<Algorithm> gather() {
    return List.of(
        Algorithm.of(GATHER, OPEN_MPI, 1, "basic_linear").runs(LinearGather::start),
        Algorithm.of(GATHER, OPEN_MPI, 2, "binomial").scratch(DATA).runs(BinomialGather::start),
        Algorithm.of(GATHER, TOFU, 100, "simple").runs(SimpleGather::start));
  }

  static List<Algorithm> gatherv() {
    return List.of(
        Algorithm.of(GATHERV, OPEN_MPI, 1, "default").runs(LinearGather::start),
        Algorithm.of(GATHERV, TOFU, 100, "simple")
            .scratch(new ScratchBound(0, 0, 0, 2 * Long.BYTES))
            .runs(SimpleGather::startV));
  }

  static List<Algorithm> scatter() {
    return List.of(
        Algorithm.of(SCATTER, OPEN_MPI, 1, "basic_linear").runs(LinearScatter::start),
        Algorithm.of(SCATTER, OPEN_MPI, 2, "binomial").scratch(DATA).runs(BinomialScatter::start),
        Algorithm.of(SCATTER, FUJITSU, 300, "use_bcast").scratch(DATA).runs(BcastScatter::start));
  }

  static List<Algorithm> scatterv() {
    return List.of(Algorithm.of(SCATTERV, OPEN_MPI, 1, "basic_linear").runs(LinearScatter::start));
  }
}
