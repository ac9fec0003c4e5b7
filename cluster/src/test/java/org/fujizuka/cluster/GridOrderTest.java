package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.function.Predicate;
import org.fujizuka.mpi.CartComm;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Fujitsu;
import org.fujizuka.mpi.Mpi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When {@code MPI_Cart_create} renumbers, by section 6.4.10 of Fujitsu's guide. */
class GridOrderTest {
  private static int[] place(Mpi mpi) {
    return mpi.fujitsu().coords(mpi.world(), mpi.world().rank(), Fujitsu.View.LOGICAL);
  }

  @ParameterizedTest
  @CsvSource({
    "2x3x4, 1, 2x3x4, true, true",
    "2x3x4, 1, 2x3x4, false, false",
    "2x3x4, 1, 3x4x2, true, false",
    "2x3x4, 1, 6x4, true, false",
    "2x3x4, 1, 2x3x3, true, false",
    "2x3x4, 2, 2x3x8, true, false",
    "2x3x4, 2, 2x3x4, true, false",
    "4x3, 1, 4x3, true, true",
    "5, 1, 5, true, true"
  })
  void onlyTheNodesOwnShapeIsReordered(
      String nodes, int perNode, String lengths, boolean asked, boolean reordered) {
    int[] dims = Arrays.stream(lengths.split("x", -1)).mapToInt(Integer::parseInt).toArray();
    Runs.completed(
        Scenario.onNodes(nodes).ranksPerNode(perNode),
        mpi -> {
          Comm backwards = mpi.world().split(0, -mpi.world().rank());
          backwards
              .createCart(dims, new boolean[dims.length], asked)
              .map(CartComm::dup)
              .ifPresent(
                  grid -> {
                    assertThat(grid.isReordered()).isEqualTo(reordered);
                    assertThat(grid.rank())
                        .isEqualTo(reordered ? grid.rankAt(place(mpi)) : backwards.rank());
                  });
        });
  }

  @Test
  void aPartCountsFromItsLowestCornerUnlessItHasAGap() {
    Runs.completed(
        Scenario.onNodes("2x3x4"),
        mpi -> {
          int[] at = place(mpi);
          CartComm half = halves(mpi, place -> place[2] < 2);
          assertThat(half.isReordered()).isTrue();
          assertThat(half.rank()).isEqualTo((at[0] * 3 + at[1]) * 2 + at[2] % 2);
          assertThat(halves(mpi, place -> place[2] % 2 == 0).isReordered()).isFalse();
        });
  }

  private static CartComm halves(Mpi mpi, Predicate<int[]> side) {
    return mpi.world()
        .split(side.test(place(mpi)) ? 0 : 1, 0)
        .createCart(new int[] {2, 3, 2}, new boolean[3], true)
        .orElseThrow();
  }
}
