package org.fujizuka.mpi.internal.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.IntStream;
import org.fujizuka.config.Machine;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.selection.Algorithms;
import org.fujizuka.mpi.internal.library.TestLaunch;
import org.junit.jupiter.api.Test;

/** The formula of docs/model/messages.md for the library's memory. */
class LibraryMemoryTest {
  private static final Machine FUGAKU = Machine.standard();
  private static final long MIB = 1 << 20;
  private static final int RANKS = 384;

  // The guide's terms for one rank on each node.
  private static final long AFTER_INIT = 89 * MIB + 1702L * RANKS + 408L * (RANKS + 1);
  private static final long PEER = 1952;
  private static final long SMALL = 65_536;
  private static final long MEDIUM = 2048;

  private static Tuning tuning(int perNode, Map<String, String> parameters) {
    Placement placement =
        new Placement(RANKS, IntStream.range(0, RANKS).map(rank -> rank / perNode).toArray());
    return Tuning.of(FUGAKU, FUGAKU.mca().with(parameters, Algorithms.ALL, _ -> {}), placement);
  }

  @Test
  void withNoPeerItHoldsTheBaseAndATermForEachProcessAndMember() {
    assertThat(tuning(1, Map.of()).memoryBytes(0, RANKS))
        .isEqualTo(AFTER_INIT)
        .isEqualTo(94_133_912);
  }

  @Test
  void theTermsDependOnTheRanksOfANode() {
    assertThat(tuning(48, Map.of()).memoryBytes(0, RANKS))
        .isEqualTo(20 * MIB + 514L * RANKS + 32L * (RANKS + 1));
  }

  @Test
  void theFirst256PeersGetALargeBufferAndTheRestAMediumOne() {
    assertThat(tuning(1, Map.of()).memoryBytes(383, RANKS))
        .isEqualTo(AFTER_INIT + 383 * PEER + 256 * (MIB + SMALL) + 127 * MEDIUM)
        .isEqualTo(380_354_296);
  }

  @Test
  void oneSharedBufferRoundedUpToAPowerOfTwoReplacesTheMediumOnes() {
    Tuning shared =
        tuning(
            1,
            Map.of(
                "common_tofu_memory_saving_method", "2", "common_tofu_shared_recv_buf_size", "3m"));
    assertThat(shared.memoryBytes(383, RANKS))
        .isEqualTo(AFTER_INIT + 383 * PEER + 256 * (MIB + SMALL) + 4 * MIB);
  }

  @Test
  void aLimitFirstLowersTheNumberOfFastPeers() {
    long spare = 200 * MIB - AFTER_INIT - RANKS * (PEER + MEDIUM);
    MemoryPlan plan = tuning(1, Map.of("common_tofu_memory_limit", "200")).memory();

    assertThat((long) plan.maxFastPeers()).isEqualTo(spare / (MIB + SMALL - MEDIUM)).isEqualTo(102);
    assertThat(plan.largeBytes()).isEqualTo(MIB);
  }

  @Test
  void aLimitShrinksTheLargeBufferIfTheUserHasFixedThatNumber() {
    long spare = 200 * MIB - AFTER_INIT - RANKS * PEER - (RANKS - 256) * MEDIUM;
    MemoryPlan plan =
        tuning(
                1,
                Map.of("common_tofu_memory_limit", "200", "common_tofu_max_fastmode_procs", "256"))
            .memory();

    assertThat(plan.maxFastPeers()).isEqualTo(256);
    assertThat(plan.largeBytes()).isEqualTo(spare / 256 - SMALL);
  }

  @Test
  void aRunningRankReportsItsFastPeerToItsNode() {
    TestLaunch launch = new TestLaunch(2).mca("common_tofu_fastmode_threshold", 0);
    launch.run(_ -> 0);
    // MPI_COMM_SELF has not been used, so only the world's 2 members count.
    assertThat(launch.memory.get(0).libraryBytes())
        .isEqualTo(89 * MIB + 2 * 1702 + 2 * 408 + PEER + MIB + SMALL);
  }

  @Test
  void unexpectedMessagesAreReportedOnceTheyAddUpToAMebibyte() {
    TestLaunch launch = new TestLaunch(2).mca("common_tofu_fastmode_threshold", 0);
    launch.run(
        mpi -> {
          if (mpi.world().rank() == 0) {
            IntStream.range(0, 40).forEach(tag -> mpi.world().send(Buffer.ofSize(30_000), 1, tag));
          } else {
            mpi.world().probe(0, 39);
          }
          return 0;
        });
    long each = 30_000L + FUGAKU.mpi().headerBytes();
    assertThat(launch.memory.get(1).unexpectedBytes()).isEqualTo(Math.ceilDiv(MIB, each) * each);
  }
}
