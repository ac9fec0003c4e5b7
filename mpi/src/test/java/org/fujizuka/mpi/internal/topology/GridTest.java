package org.fujizuka.mpi.internal.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import org.fujizuka.config.Machine;
import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.CartComm;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.internal.library.TestLaunch;
import org.junit.jupiter.api.Test;

class GridTest {
  /** Only the last dimension is periodic. */
  private final Grid grid = new Grid(new int[] {2, 3, 4}, new boolean[] {false, false, true});

  @Test
  void theLastCoordinateChangesFastest() {
    int rank = (1 * 3 + 2) * 4 + 1;
    assertThat(grid.rankAt(1, 2, 1)).isEqualTo(rank);
    assertThat(grid.coords(rank)).containsExactly(1, 2, 1);
  }

  @Test
  void aShiftWrapsOnlyWhereTheGridIsPeriodic() {
    assertThat(grid.shift(0, 2, 1)).isEqualTo(new CartComm.Shift(3, 1));
    assertThat(grid.shift(0, 1, 1)).isEqualTo(new CartComm.Shift(Comm.PROC_NULL, 4));
    assertThatThrownBy(() -> grid.rankAt(2, 0, 0)).hasMessageContaining("MPI_ERR_ARG");
  }

  @Test
  void aSubGridKeepsItsDimensionsAndIsNamedByItsCorner() {
    boolean[] remain = {true, false, true};

    assertThat(grid.sub(remain).lengths()).containsExactly(2, 4);
    assertThat(grid.sub(remain).periods()).containsExactly(false, true);
    assertThat(grid.firstOfSub(grid.rankAt(1, 2, 3), remain)).isEqualTo(grid.rankAt(0, 2, 0));
  }

  @Test
  void dimsGivesEachPrimeFactorToTheShortestSide() {
    // 60 = 5 * 3 * 2 * 2, and both twos go to the third side.
    assertThat(CartComm.dims(60, 0, 0, 0)).containsExactly(5, 2 * 2, 3);
    assertThat(CartComm.dims(60, 0, 10, 0)).containsExactly(3, 10, 2);
  }

  @Test
  void onARingOfTwoEachBlockArrivesOnTheOppositeSide() {
    long[] digits =
        new TestLaunch(2)
            .run(
                mpi -> {
                  CartComm ring =
                      mpi.world().createCart(new int[] {2}, new boolean[] {true}).orElseThrow();
                  int[] sent = {2 * ring.rank() + 1, 2 * ring.rank() + 2};
                  int[] received = new int[2];
                  ring.neighborAlltoall(
                      Blocks.even(Buffer.of(sent), 2), Blocks.even(Buffer.of(received), 2));
                  return 10L * received[0] + received[1];
                });
    assertThat(digits).containsExactly(43, 21);
  }

  @Test
  void reorderingPutsEachRankAtItsNodesLogicalCoordinates() {
    long[] ranks =
        new TestLaunch(Machine.standard(), "2x3", 6)
            .run(
                mpi ->
                    mpi.world()
                        .createCart(new int[] {2, 3}, new boolean[2], true)
                        .orElseThrow()
                        .rank());
    // The job numbers its nodes with X fastest, and the grid its ranks with Y fastest.
    assertThat(ranks)
        .containsExactly(
            IntStream.range(0, 6).mapToLong(rank -> rank % 2 * 3L + rank / 2).toArray());
  }
}
