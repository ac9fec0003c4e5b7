package org.fujizuka.runtime.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.mpi.internal.process.RankProgram.Keeps;
import org.junit.jupiter.api.Test;

/** Works through the example of docs/cluster.md: one rank on each node of the full machine. */
class HeapBudgetTest {
  private static final long BASE_BYTES = 32 << 20;
  private static final int NODES = 158_976;

  /** A node of the block, a node in use, one TNI and one rank. */
  private static final long ACTOR_BYTES = NODES * (250L + 1_200 + 700 + 6_000);

  private static void require(int ranks, int jobNodes, Long... heaps) {
    Machine machine = Machine.standard();
    long bytes =
        HeapBudget.actorBytes(
            machine,
            machine.topology().whole(),
            ranks,
            ranks * HeapBudget.extraBytes(Keeps.STACK),
            jobNodes);
    HeapBudget.require(ranks, bytes, List.of(heaps), List.of());
  }

  @Test
  void oneHeapNeedsTheBaseAndAllActors() {
    require(NODES, NODES, BASE_BYTES + ACTOR_BYTES);
    assertThatThrownBy(() -> require(NODES, NODES, BASE_BYTES + ACTOR_BYTES - 1))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll("158976 ranks need about 1.3 GiB", "FUJIZUKA_HEAP=2g");
  }

  @Test
  void theHeapsOfWorkersAddUp() {
    long share = BASE_BYTES + ACTOR_BYTES / 3;
    require(NODES, NODES, share, share, share);
    require(NODES, NODES, share + share / 2, share - share / 2, share);
    assertThatThrownBy(() -> require(NODES, NODES, share, share - 3, share))
        .hasMessageContaining("444 MiB of memory on one of 3 workers");
  }

  @Test
  void aLaunchThatJoinsOthersMustFitTheSharesThatTheyHave() {
    List<Long> heaps = List.of(BASE_BYTES + 100, BASE_BYTES + 900);
    HeapBudget.require(1, 200, heaps, List.of(0.5, 0.5));
    assertThatThrownBy(() -> HeapBudget.require(1, 202, heaps, List.of(0.5, 0.5)))
        .isInstanceOf(BadInput.class);
  }

  @Test
  void aRankThatWaitsWithNoStackNeedsLess() {
    Machine machine = Machine.standard();
    assertThat(HeapBudget.actorBytes(machine, machine.topology().whole(), NODES, 0, NODES))
        .isEqualTo(ACTOR_BYTES - NODES * 3_400L);
    assertThat(HeapBudget.extraBytes(Keeps.REQUESTS)).isEqualTo(2_000);
    assertThat(HeapBudget.extraBytes(Keeps.ONE_CALL)).isZero();
  }

  @Test
  void aNodeOfFortyEightRanksHasOnlySixTnis() {
    long needed = BASE_BYTES + 250L * NODES + 1_200 + 6 * 700 + 48 * 6_000;
    require(48, 1, needed);
    assertThatThrownBy(() -> require(48, 1, needed - 1)).isInstanceOf(BadInput.class);
  }
}
