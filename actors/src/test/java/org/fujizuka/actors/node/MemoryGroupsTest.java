package org.fujizuka.actors.node;

import static org.assertj.core.api.Assertions.assertThat;

import org.fujizuka.jobs.placement.MemoryBinding;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryGroupsTest {
  private final MemoryGroups groups = new MemoryGroups(4, 400);

  @ParameterizedTest
  @CsvSource({
    "bind_local, 1, 250",
    "bind_local, 2, 150",
    "bind_nonlocal, 1, 50",
    "bind_nonlocal, 4, 0",
    "bind_all, 1, 0",
    "localalloc, 1, 0",
    "prefer_nonlocal, 3, 0",
    "interleave_local, 1, 0"
  })
  void onlyABoundRankLacksWhatTheNodeHas(String policy, int spanned, long lacking) {
    groups.bind(0, new MemoryBinding(1, spanned, policy));
    assertThat(groups.hold(0, 350)).isEqualTo(lacking);
  }

  @Test
  void whatSpillsFromOneRankIsMissingForAnotherUntilItIsFreed() {
    groups.bind(0, new MemoryBinding(0, 1, "localalloc"));
    groups.bind(1, new MemoryBinding(1, 1, "bind_local"));
    assertThat(groups.hold(0, 130)).isZero();
    assertThat(groups.hold(1, 80)).isEqualTo(10);
    assertThat(groups.hold(0, 100)).isZero();
    assertThat(groups.hold(1, 100)).isZero();
  }

  @Test
  void anInterleavingRankTakesFromEachGroupAlike() {
    groups.bind(0, new MemoryBinding(0, 1, "interleave_all"));
    groups.hold(0, 120);
    assertThat(groups.heldBytes(new int[] {3})).isEqualTo(30);
    groups.hold(0, 40);
    assertThat(groups.heldBytes(new int[] {3})).isEqualTo(10);
  }
}
