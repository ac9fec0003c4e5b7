package org.fujizuka.jobs.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlacementTest {
  private final Placement placement = new Placement(4, new int[] {2, 0, 2});

  @Test
  void aNodesRanksAreIndexedInTheOrderOfTheirNumbers() {
    assertThat(IntStream.range(0, 3).map(placement::indexOnNode)).containsExactly(0, 0, 1);
    assertThat(IntStream.range(0, 4).map(placement::ranksOn)).containsExactly(1, 0, 2, 0);
    assertThat(placement.rankAt(2, 1)).isEqualTo(2);
    assertThat(placement.usedNodes()).containsExactly(2, 0);
  }

  @Test
  void spawnedRanksComeAfterThoseThatRun() {
    placement.append(new int[] {3, 2});

    assertThat(placement.nodes()).containsExactly(2, 0, 2, 3, 2);
    assertThat(placement.indexOnNode(4)).isEqualTo(2);
    assertThat(placement.ranksBefore(2, 3)).isEqualTo(2);
    assertThat(placement.mostPerNode()).isEqualTo(3);
  }
}
