package org.fujizuka.mpi.internal.collective;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.fujizuka.config.Machine;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.mpi.CollectiveCosts;
import org.fujizuka.mpi.internal.collective.MemoryWorld.Traffic;
import org.fujizuka.mpi.internal.collective.selection.Algorithms;
import org.junit.jupiter.api.Test;

/** The steps, messages and bytes of the main algorithms, as docs/model/collectives.md has them. */
class AlgorithmCostTest {
  private static final int P = 16;
  private static final int LOG_P = 4;
  private static final CollectiveCosts COSTS = Machine.standard().collectives();

  /** The bytes of the vector, or of one block. */
  private static final long M = 64 * Long.BYTES;

  private final MemoryWorld sixteen = new MemoryWorld(Machine.standard(), "16", P);

  private static Traffic run(
      MemoryWorld world, Collective collective, String name, long segmentBytes) {
    Algorithm algorithm = Algorithms.ALL.find(collective, name).orElseThrow();
    Elements elements = Example.reduces(collective) ? Elements.SUMS : Elements.BYTES;
    Example example = new Example(collective, world.size(), 0, (int) (M / Long.BYTES), elements);
    return world.run(
        elements,
        team ->
            team.complete(
                algorithm
                    .body()
                    .start(team, example.role(team.rank()).operands().inSegments(segmentBytes))));
  }

  private Traffic run(Collective collective, String name) {
    return run(sixteen, collective, name, 0);
  }

  @Test
  void aBruckBarrierTakesTheLogarithmRoundedUp() {
    assertThat(run(new MemoryWorld(Machine.standard(), "9", 9), Collective.BARRIER, "bruck", 0))
        .isEqualTo(new Traffic(4, 9 * 4, 0));
  }

  @Test
  void aBinomialBroadcastReachesEachRankOnceInLogarithmicSteps() {
    assertThat(run(Collective.BCAST, "binomial")).isEqualTo(new Traffic(LOG_P, P - 1, (P - 1) * M));
  }

  @Test
  void aPipelineSendsEachSegmentThroughEveryRank() {
    assertThat(run(sixteen, Collective.BCAST, "pipeline", M / 4))
        .isEqualTo(new Traffic(P - 1, 4 * (P - 1), (P - 1) * M));
  }

  @Test
  void thePresetsChainsShareTheOtherRanks() {
    int chains = Machine.standard().collectives().chains();

    assertThat(run(Collective.BCAST, "chain").steps()).isEqualTo(Math.ceilDiv(P - 1, chains));
  }

  @Test
  void recursiveDoublingExchangesTheWholeVectorInEachStep() {
    assertThat(run(Collective.ALLREDUCE, "recursive_doubling"))
        .isEqualTo(new Traffic(LOG_P, P * LOG_P, P * LOG_P * M));
  }

  @Test
  void eachRankAboveAPowerOfTwoAddsTwoMessagesToRecursiveDoubling() {
    MemoryWorld eleven = new MemoryWorld(Machine.standard(), "11", 11);

    assertThat(run(eleven, Collective.ALLREDUCE, "recursive_doubling", 0).messages())
        .isEqualTo(8 * 3 + 2 * (11 - 8));
  }

  @Test
  void aRingAllreduceTakesTwoLapsOfOneShareEach() {
    assertThat(run(Collective.ALLREDUCE, "ring"))
        .isEqualTo(new Traffic(2 * (P - 1), 2 * P * (P - 1), 2 * (P - 1) * M));
  }

  @Test
  void rabenseifnerMovesTheRingsBytesInLogarithmicSteps() {
    assertThat(run(Collective.ALLREDUCE, "rabenseifner"))
        .isEqualTo(new Traffic(2 * LOG_P, 2 * P * LOG_P, 2 * (P - 1) * M));
  }

  @Test
  void bruckAndRingAllgathersMoveTheSameBytes() {
    long bytes = P * (P - 1) * M;

    assertThat(run(Collective.ALLGATHER, "bruck")).isEqualTo(new Traffic(LOG_P, P * LOG_P, bytes));
    assertThat(run(Collective.ALLGATHER, "ring")).isEqualTo(new Traffic(P - 1, P * (P - 1), bytes));
  }

  @Test
  void aPairwiseAlltoallSendsEachBlockOnce() {
    assertThat(run(Collective.ALLTOALL, "pairwise"))
        .isEqualTo(new Traffic(P - 1, P * (P - 1), P * (P - 1) * M));
  }

  @Test
  void aBruckAlltoallSendsHalfOfARanksBlocksInEachStep() {
    assertThat(run(Collective.ALLTOALL, "modified_bruck"))
        .isEqualTo(new Traffic(LOG_P, P * LOG_P, P * LOG_P * (P / 2) * M));
  }

  @Test
  void trinaryxSendsAThirdDownEachOfThreeTreesAndRegistersItsBuffersOnce() {
    MemoryWorld box = new MemoryWorld(Machine.standard(), "4x3x4", 48);

    Traffic traffic = run(box, Collective.BCAST, "trinaryx3", 0);

    assertThat(traffic.messages()).isEqualTo(3 * (48 - 1));
    assertThat(traffic.bytes()).isEqualTo((48 - 1) * M);
    assertThat(box.rank(5).spentPs)
        .isEqualTo(COSTS.puts().setupPs() + 3 * COSTS.puts().segmentPs());
  }

  @Test
  void aSegmentedRingRepeatsItsFirstLapForEachSegmentOfAShare() {
    assertThat(run(sixteen, Collective.ALLREDUCE, "segmented_ring", M / P / 4))
        .isEqualTo(new Traffic((4 + 1) * (P - 1), (4 + 1) * P * (P - 1), 2 * (P - 1) * M));
  }

  @Test
  void aTorusAllgatherGoesBothWaysRoundRingsOfMoreThanTwoNodes() {
    MemoryWorld small = new MemoryWorld(Machine.standard(), "2x2x2", 8);
    MemoryWorld large = new MemoryWorld(Machine.standard(), "4x3x4", 48);
    assertThat(run(small, Collective.ALLGATHER, "3dtorus_fm", 0).messages()).isEqualTo(8 * 3 * 3);
    assertThat(run(large, Collective.ALLGATHER, "3dtorus_fm", 0).messages())
        .isEqualTo(48 * 6 * (3 + 2 + 3));
  }

  @Test
  void theTorusAllgatherThatSavesMemorySetsEachPutUp() {
    MemoryWorld fast = new MemoryWorld(Machine.standard(), "2x2x2", 8);
    MemoryWorld saving = new MemoryWorld(Machine.standard(), "2x2x2", 8);
    run(fast, Collective.ALLGATHER, "3dtorus_fm", 0);
    run(saving, Collective.ALLGATHER, "3dtorus_sm", 0);
    assertThat(saving.rank(0).spentPs - fast.rank(0).spentPs)
        .isEqualTo(3 * 3 * COSTS.puts().savingSetupPs());
  }

  /** The 16 offsets whose steps are all even or all odd make rounds of two. */
  @Test
  void blacc3dSendsEachBlockOnceInRoundsOfFourOffsets() {
    MemoryWorld cube = new MemoryWorld(Machine.standard(), "4x4x4", 64);
    int rounds = (64 - 16) / 4 + 16 / 2;
    int ofBarrierOrAddresses = 64 * 6;
    assertThat(run(cube, Collective.ALLTOALL, "blacc3d", 0).messages())
        .isEqualTo(64 * 63 + (rounds + 1) * ofBarrierOrAddresses);
  }

  @Test
  void onlyScratchSpaceFromTheAllocatorsThresholdOnGetsFreshPages() {
    long threshold = Machine.standard().processor().pages().mmapThresholdBytes();
    assertThat(COSTS.memory().allocatingPs(threshold - 1)).isZero();
    assertThat(COSTS.memory().allocatingPs(threshold)).isEqualTo(threshold * 420);
  }

  @Test
  void eachDoublingOfTheConnectionsBeyondTheCacheSlowsAMessage() {
    CollectiveCosts.Messages messages = new CollectiveCosts.Messages(100, 0, 1_000, 64);
    assertThat(messages.eachPs(64)).isEqualTo(100);
    assertThat(messages.eachPs(256)).isEqualTo(100 + 2 * 1_000);
  }

  @Test
  void aPeersDataIsCopiedMoreSlowlyBeyondTheCache() {
    long cached = COSTS.memory().cachedBytes();
    assertThat(COSTS.memory().fromPeerPsPerByte(cached)).isCloseTo(36, within(1e-6));
    assertThat(COSTS.memory().fromPeerPsPerByte(2 * cached))
        .isCloseTo((36 + 110) / 2.0, within(1e-6));
  }

  @Test
  void aTwoLevelAllreduceLeavesTheNetworkToOneRankOfEachNode() {
    MemoryWorld fourByFour = new MemoryWorld(Machine.preset("angara"), "4", 16);
    int inNodes = 4 * (3 + 3);
    int amongLeaders = 4 * 2;

    assertThat(run(fourByFour, Collective.ALLREDUCE, "two_level", 0).messages())
        .isEqualTo(inNodes + amongLeaders);
  }
}
