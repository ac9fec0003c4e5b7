package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.CartComm;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.Fujitsu;
import org.fujizuka.mpi.Group;
import org.fujizuka.mpi.InterComm;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.Window;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Groups, communicators, grids and windows. */
class CommunicatorsTest {
  private static final Scenario JOB = Scenario.onNodes("2x3x2:torus");

  private static int[] worldRanks(Mpi mpi, Comm comm, int peers) {
    int[] all = new int[peers];
    comm.allgather(Buffer.of(new int[] {mpi.world().rank()}), Buffer.of(all));
    return all;
  }

  @Test
  void newCommunicatorsHaveTheirRanksAndKeepTheirMessagesApart() {
    Runs.completed(
        JOB.ranksPerNode(2),
        mpi -> {
          Comm world = mpi.world();
          int rank = world.rank();
          Comm reversed = world.split(rank % 8, -rank);
          assertThat(worldRanks(mpi, reversed, 3))
              .containsExactly(rank % 8 + 16, rank % 8 + 8, rank % 8);
          assertThat(worldRanks(mpi, world.splitByNode(0), 2)).containsExactly(rank & ~1, rank | 1);
          Group some =
              world
                  .group()
                  .include(5, 1, 9)
                  .union(world.group().range(0, 2, 1))
                  .difference(world.group().include(9));
          Optional<Comm> made = world.create(some);
          assertThat(made.isPresent()).isEqualTo(Set.of(5, 1, 0, 2).contains(rank));
          made.ifPresent(
              comm -> {
                assertThat(worldRanks(mpi, comm, 4)).containsExactly(5, 1, 0, 2);
                assertThat(world.createGroup(some, 3).compare(comm))
                    .isEqualTo(Comm.Likeness.CONGRUENT);
              });
          assertThat(world.split(0, -rank).compare(world)).isEqualTo(Comm.Likeness.SIMILAR);
          Comm copy = world.dup();
          Request first = world.isend(Buffer.ofSize(1), rank ^ 2, 0);
          Request second = copy.isend(Buffer.ofSize(2), rank ^ 2, 0);
          assertThat(copy.recv(Buffer.ofSize(2), Comm.ANY_SOURCE, Comm.ANY_TAG).bytes())
              .isEqualTo(2);
          assertThat(world.recv(Buffer.ofSize(2), Comm.ANY_SOURCE, Comm.ANY_TAG).bytes())
              .isEqualTo(1);
          mpi.awaitAll(first, second);
          assertThat(
                  reversed
                      .sendrecv(
                          Buffer.ofSize(1),
                          (reversed.rank() + 1) % 3,
                          0,
                          Buffer.ofSize(1),
                          Comm.ANY_SOURCE,
                          0)
                      .source())
              .isEqualTo((reversed.rank() + 2) % 3);
          copy.free();
          assertThatThrownBy(copy::barrier).hasMessageContaining("has been freed");
          assertThat(worldRanks(mpi, mpi.self(), 1)).containsExactly(rank);
        });
  }

  @Test
  void anInterCommunicatorJoinsTwoGroups() {
    Runs.completed(
        JOB.ranks(7),
        mpi -> {
          int rank = mpi.world().rank();
          boolean low = rank < 3;
          InterComm inter =
              mpi.world().split(low ? 0 : 1, 0).createInter(1, mpi.world(), low ? 4 : 1, 9).dup();
          assertThat(worldRanks(mpi, inter, inter.remoteSize()))
              .isEqualTo(low ? new int[] {3, 4, 5, 6} : new int[] {0, 1, 2});
          int[] value = {rank};
          int[] sum = new int[1];
          inter.allreduce(Buffer.of(value), Buffer.of(sum), Op.SUM);
          assertThat(sum).containsExactly(low ? 18 : 3);
          int root = low ? (rank == 2 ? Comm.ROOT : Comm.PROC_NULL) : 2;
          inter.ibcast(Buffer.of(value), root).await();
          assertThat(value).containsExactly(low ? rank : 2);
          inter.reduce(Buffer.of(value), Buffer.of(sum), Op.SUM, root);
          assertThat(sum).containsExactly(rank == 2 ? 8 : low ? 18 : 3);
          int[] four = {10, 11, 12, 13};
          inter.scatter(Buffer.of(four), Buffer.of(value), root);
          value[0] *= 2;
          inter.gather(Buffer.of(value), Buffer.of(four), root);
          assertThat(four[3]).isEqualTo(rank == 2 ? 26 : 13);
          int[] share = new int[low ? 4 : 3];
          inter.reduceScatterBlock(
              Buffer.of(IntStream.range(0, 12).toArray()), Buffer.of(share), Op.SUM);
          assertThat(share[0]).isEqualTo(low ? 4 * 4 * rank : 3 * 3 * (rank - 3));
          assertThat(worldRanks(mpi, inter.merge(low), 7)).containsExactly(3, 4, 5, 6, 0, 1, 2);
          InterComm parity = inter.split(rank % 2, 0);
          assertThat(worldRanks(mpi, parity, parity.remoteSize()))
              .isEqualTo(
                  IntStream.range(0, 7)
                      .filter(other -> other % 2 == rank % 2 && (other < 3) != low)
                      .toArray());
        });
  }

  @Test
  void aGridKnowsItsNeighbours() {
    assertThat(CartComm.dims(24, 0, 2, 0)).containsExactly(4, 2, 3);
    Runs.completed(
        JOB,
        mpi ->
            mpi.world()
                .createCart(new int[] {5, 2}, new boolean[] {false, true})
                .ifPresentOrElse(
                    grid -> {
                      int rank = grid.rank();
                      assertThat(grid.coords(rank)).containsExactly(rank / 2, rank % 2);
                      assertThat(grid.shift(0, 1))
                          .isEqualTo(
                              new CartComm.Shift(
                                  rank < 2 ? Comm.PROC_NULL : rank - 2,
                                  rank > 7 ? Comm.PROC_NULL : rank + 2));
                      int[] got = {-1, -1, -1, -1};
                      grid.ineighborAlltoall(
                              Blocks.even(
                                  Buffer.of(IntStream.range(10 * rank, 10 * rank + 4).toArray()),
                                  4),
                              Blocks.even(Buffer.of(got), 4))
                          .await();
                      assertThat(got)
                          .containsExactly(
                              rank < 2 ? -1 : 10 * rank - 19,
                              rank > 7 ? -1 : 10 * rank + 20,
                              10 * (rank ^ 1) + 3,
                              10 * (rank ^ 1) + 2);
                      assertThat(worldRanks(mpi, grid.sub(false, true), 2))
                          .containsExactly(rank & ~1, rank | 1);
                    },
                    () -> assertThat(mpi.world().rank()).isGreaterThan(9)));
  }

  @Test
  void theTopologyCallsAgreeWithEachOther() {
    Runs.completed(
        JOB.ranksPerNode(2),
        mpi -> {
          Fujitsu fujitsu = mpi.fujitsu();
          int rank = mpi.world().rank();
          assertThat(fujitsu.shape()).containsExactly(2, 3, 2);
          assertThat(fujitsu.coords(mpi.world(), rank, Fujitsu.View.LOGICAL))
              .containsExactly(rank / 2 % 2, rank / 4 % 3, rank / 12);
          for (Fujitsu.View view : Fujitsu.View.values()) {
            assertThat(fujitsu.ranks(mpi.world(), view, fujitsu.coords(mpi.world(), rank, view)))
                .containsExactly(rank & ~1, rank | 1);
          }
          assertThat(fujitsu.coords(mpi.self(), 0, Fujitsu.View.TOFU_REL))
              .hasSize(6)
              .containsOnly(0);
        });
  }

  @Test
  void windowsAreWrittenReadLockedAndUpdatedAtomically() {
    Runs.completed(
        JOB,
        mpi -> {
          int rank = mpi.world().rank();
          long[] memory = new long[8];
          Window window = mpi.world().createWindow(Buffer.of(memory));
          window.fence();
          window.put(
              Buffer.of(new long[] {rank, -rank}),
              (rank + 1) % 12,
              4,
              Datatype.vector(2, 1, 2, Datatype.LONG));
          window.accumulate(Buffer.of(new long[] {rank}), 0, 0, Op.SUM);
          window.fence();
          assertThat(Arrays.copyOfRange(memory, 4, 7))
              .containsExactly((rank + 11) % 12, 0, -((rank + 11) % 12));
          long[] counter = new long[1];
          window.lock(Window.Lock.EXCLUSIVE, 0);
          window.get(Buffer.of(counter), 0, 1);
          window.flush(0);
          window.put(Buffer.of(new long[] {counter[0] + 1}), 0, 1);
          window.unlock(0);
          long[] seen = new long[2];
          window.lockAll();
          window.getAccumulate(
              Buffer.of(new long[] {1}), Buffer.of(seen).elements(0, 1), 0, 2, Op.SUM);
          window.compareAndSwap(
              Buffer.of(new long[] {1}),
              Buffer.of(new long[] {0}),
              Buffer.of(seen).elements(1, 1),
              0,
              3);
          window.unlockAll();
          mpi.world().allreduce(Buffer.IN_PLACE, Buffer.of(seen), Op.SUM);
          assertThat(seen).containsExactly(66, 11);
          window.free();
          assertThat(Arrays.copyOf(memory, 4))
              .isEqualTo(rank == 0 ? new long[] {66, 12, 12, 1} : new long[4]);
        });
  }

  @Test
  void anAccessNeedsAnEpochAndMustStayInside() {
    assertThat(
            Runs.ending(
                Outcome.FAILED,
                JOB,
                mpi -> mpi.world().createWindow(Buffer.ofSize(8)).put(Buffer.ofSize(8), 0, 0)))
        .contains("no epoch is open");
    assertThat(
            Runs.ending(
                Outcome.FAILED,
                JOB,
                mpi -> {
                  Window window = mpi.world().createWindow(Buffer.ofSize(8));
                  window.fence();
                  window.put(Buffer.ofSize(8), 3, 1);
                  window.fence();
                }))
        .contains("MPI_Put reached outside the window of rank 3");
  }

  @ParameterizedTest
  @CsvSource({"target-call, true", "thread, false", "rdma, false"})
  void aBusyTargetHoldsUpAnAccessOnlyIfItMustServeIt(
      String progress, boolean heldUp, @TempDir Path directory) throws IOException {
    Path machine =
        Files.writeString(directory.resolve("m.conf"), "mpi.one-sided-progress = " + progress);
    Runs.completed(
        JOB.ranks(2).machine(machine.toString()),
        mpi -> {
          Window window = mpi.world().createWindow(Buffer.ofSize(8));
          if (mpi.world().rank() == 1) {
            mpi.compute(1);
          } else {
            mpi.compute(1e-4);
            window.lock(Window.Lock.SHARED, 1);
            window.put(Buffer.ofSize(8), 1, 0);
            window.unlock(1);
            assertThat(mpi.wtime()).isCloseTo(heldUp ? 1 : 0, within(1e-3));
          }
          window.free();
        });
  }

  @Test
  void aRankCanPollItsOwnWindow() {
    Runs.completed(
        JOB.ranks(2),
        mpi -> {
          int[] flag = new int[1];
          Window window = mpi.world().createWindow(Buffer.of(flag));
          window.lockAll();
          if (mpi.world().rank() == 1) {
            mpi.compute(5e-5);
            window.put(Buffer.of(new int[] {1}), 0, 0);
          }
          while (mpi.world().rank() == 0 && flag[0] == 0) {
            window.flush(0);
          }
          assertThat(mpi.wtime()).isGreaterThan(150e-6);
          window.unlockAll();
          window.free();
        });
  }
}
