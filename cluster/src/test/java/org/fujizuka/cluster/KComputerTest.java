package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.fujizuka.config.Machine;
import org.fujizuka.config.units.Picos;
import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.CartComm;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.PersistentRequest;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.Window;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The K preset, and the MPI rules on it. */
class KComputerTest {
  private static final Scenario PAIR = Scenario.onNodes("2").machine("k");

  /** Rank r is r hops from rank 0, up to 11. */
  private static final Scenario LINE = Scenario.onNodes("24x3x2:strict").machine("k");

  private static final Buffer LARGE = Buffer.ofSize(1 << 20);

  @TempDir Path directory;

  @Test
  void aLinkAndANodeHaveTheirRates() {
    assertThat(Runs.latency(PAIR, 1, 8, 1)).isCloseTo(1.27e-6, withinPercentage(2));
    assertThat(1e8 / Runs.latency(PAIR, 1, 100_000_000, 1)).isBetween(4.5e9, 5e9);
    Runs.completed(
        Scenario.onNodes("4x6").machine("k"),
        mpi -> {
          CartComm grid =
              mpi.world().createCart(new int[] {6, 4}, new boolean[] {true, true}).orElseThrow();
          Blocks blocks = Blocks.even(Buffer.ofSize(8_000_000), 4);
          grid.neighborAlltoall(blocks, blocks);
          Runs.waitUntil(mpi, 1);
          assertThat(8e6 / Runs.timed(mpi, () -> grid.neighborAlltoall(blocks, blocks)))
              .isCloseTo(13.2e9, withinPercentage(10));
        });
  }

  @ParameterizedTest
  @CsvSource({"1, 13608", "2, 13904", "10, 16272"})
  void theEagerLimitGrowsWithTheHops(int hops, int limit) {
    assertThat(Runs.headToHead(LINE, hops, limit)).isEqualTo(Outcome.COMPLETED);
    assertThat(Runs.headToHead(LINE, hops, limit + 1)).isEqualTo(Outcome.DEADLOCK);
  }

  @ParameterizedTest
  @CsvSource({"1, , 1024", "11, , 2048", "1, 128000, 8192"})
  void doublingDoublesDeadlocksButSendrecvDoesNot(int hops, String limit, int lastCount) {
    Scenario job = limit == null ? LINE : PAIR.mca("btl_tofu_eager_limit", limit);
    assertThat(Runs.headToHead(job, hops, 8L * lastCount)).isEqualTo(Outcome.COMPLETED);
    assertThat(Runs.headToHead(job, hops, 16L * lastCount)).isEqualTo(Outcome.DEADLOCK);
    Runs.completed(
        PAIR,
        mpi -> {
          int peer = mpi.world().rank() ^ 1;
          for (long count = 1; count <= 4L * lastCount; count *= 2) {
            mpi.world()
                .sendrecv(Buffer.ofSize(8 * count), peer, 0, Buffer.ofSize(8 * count), peer, 0);
          }
        });
  }

  @Test
  void receivesTakeTheOldestUnexpectedMessageThatMatches() {
    int[][] sent = {{2, 2}, {1, 4}, {2, 4}, {1, 2}};
    List<Integer> taken = new ArrayList<>();
    Result result =
        Runs.completed(
            Scenario.onNodes("3").machine("k").mca("mpi_print_stats", "2"),
            mpi -> {
              Comm world = mpi.world();
              for (int i = 0; i < sent.length; i++) {
                Runs.waitUntil(mpi, i + 1);
                if (world.rank() == sent[i][0]) {
                  world.send(Buffer.of(new int[] {i + 1}), 0, sent[i][1]);
                }
              }
              if (world.rank() == 0) {
                Runs.waitUntil(mpi, 5);
                world.iprobe(1, 9);
                for (int[] wanted :
                    new int[][] {
                      {1, 2},
                      {Comm.ANY_SOURCE, 4},
                      {2, Comm.ANY_TAG},
                      {Comm.ANY_SOURCE, Comm.ANY_TAG}
                    }) {
                  int[] number = new int[1];
                  world.recv(Buffer.of(number), wanted[0], wanted[1]);
                  taken.add(number[0]);
                }
              }
            });
    assertThat(taken).containsExactly(4, 2, 1, 3);
    assertThat(Runs.statistic(result, 0, "Unexpected_Message")).isEqualTo(4);
  }

  /**
   * The time of the sender's call and of the receiver's, and the receiver's longest unexpected
   * queue.
   */
  private static double[] transfer(
      Scenario job, long bytes, double sendAt, double receiveAt, int source) {
    double[] figures = new double[3];
    Buffer data = Buffer.ofSize(bytes);
    Result result =
        Runs.completed(
            job.mca("mpi_print_stats", "2"),
            Runs.pair(
                mpi -> {
                  Runs.waitUntil(mpi, sendAt);
                  mpi.world().iprobe(1, 9);
                  figures[0] = Runs.timed(mpi, () -> mpi.world().send(data, 1, 0));
                },
                mpi -> {
                  Runs.waitUntil(mpi, receiveAt);
                  figures[1] =
                      Runs.timed(
                          mpi,
                          () -> {
                            mpi.world().iprobe(0, 9);
                            mpi.world().recv(data, source, 0);
                          });
                }));
    figures[2] = Runs.statistic(result, 1, "Unexpected_Message");
    return figures;
  }

  @Test
  void aLateReceiveCostsACopyOrHoldsTheSender() {
    double[] late = transfer(PAIR, 13_000, 1, 2, 0);
    assertThat(late[0]).isLessThan(1e-5);
    assertThat(late[2]).isEqualTo(1);
    assertThat(late[1] - transfer(PAIR, 0, 1, 2, 0)[1])
        .isCloseTo(
            2 * Picos.toSeconds(Machine.preset("k").mpi().copyPs(13_000)), withinPercentage(1));
    assertThat(transfer(PAIR, 13_000, 2, 1, 0)[2]).isZero();
    assertThat(transfer(PAIR, 14_000, 1, 2, 0)[0]).isGreaterThan(0.999_99);
  }

  @Test
  void aHastyRendezvousNeedsAnEarlyReceiveThatNamesItsSource() {
    Scenario hasty = PAIR.mca("pml_ob1_use_hasty_rendezvous", "1");
    double plain = transfer(PAIR, 20_000, 2, 1, 0)[0];
    assertThat(plain - transfer(hasty, 20_000, 2, 1, 0)[0])
        .isBetween(2 * 1.2e-6, 2 * 1.27e-6 + 2e-6);
    assertThat(transfer(hasty, 20_000, 2, 1, Comm.ANY_SOURCE)[0]).isEqualTo(plain);
    assertThat(transfer(hasty, 20_000, 1, 2, 0)[0]).isEqualTo(transfer(PAIR, 20_000, 1, 2, 0)[0]);
  }

  @Test
  void persistentRequestsSpreadOverTheTnisAndAreNoSlower() {
    BiFunction<Scenario, Boolean, Double> exchange =
        (job, persistent) ->
            Runs.completed(
                    job,
                    mpi -> {
                      Comm world = mpi.world();
                      int[] own = new int[100_000];
                      int[][] got = new int[2][own.length];
                      int[] peers = {(world.rank() + 1) % 4, (world.rank() + 3) % 4};
                      PersistentRequest[] kept =
                          IntStream.range(0, 4)
                              .mapToObj(
                                  i ->
                                      i < 2
                                          ? world.recvInit(Buffer.of(got[i]), peers[i], 0)
                                          : world.sendInit(Buffer.of(own), peers[i - 2], 0))
                              .toArray(PersistentRequest[]::new);
                      for (int round = 0; round < 10; round++) {
                        own[99_999] = 10 * round + world.rank();
                        if (persistent) {
                          mpi.startAll(kept);
                          mpi.awaitAll(kept);
                        } else {
                          mpi.awaitAll(
                              IntStream.range(0, 4)
                                  .mapToObj(
                                      i ->
                                          i < 2
                                              ? world.irecv(Buffer.of(got[i]), peers[i], 0)
                                              : world.isend(Buffer.of(own), peers[i - 2], 0))
                                  .toArray(Request[]::new));
                        }
                        assertThat(List.of(got[0][99_999], got[1][99_999]))
                            .containsExactly(10 * round + peers[0], 10 * round + peers[1]);
                      }
                    })
                .seconds();
    Scenario ring = Scenario.onNodes("4").machine("k");
    assertThat(exchange.apply(ring, true))
        .isLessThanOrEqualTo(exchange.apply(ring, false))
        .isLessThan(exchange.apply(ring.mca("common_tofu_max_tnis", "1"), true) - 5e-4);
  }

  @Test
  void maxTnisCutsAMessageIntoParts() {
    Scenario far = Scenario.onNodes("4x6x4").machine("k");
    assertThat(Runs.latency(far.mca("common_tofu_max_tnis", "4"), 62, 1 << 24, 62))
        .isLessThan(0.7 * Runs.latency(far, 62, 1 << 24, 62));
  }

  @ParameterizedTest
  @CsvSource({"0, false, true", "0, true, false", "3, false, false"})
  void aRendezvousMovesOnlyWithProgress(String threadMode, boolean tests, boolean waits) {
    Runs.completed(
        PAIR.mca("opal_progress_thread_mode", threadMode),
        Runs.pair(
            mpi -> mpi.world().send(LARGE, 1, 0),
            mpi -> {
              Request receive = mpi.world().irecv(LARGE, 0, 0);
              for (int part = 0; part < 10; part++) {
                mpi.compute(1e-3);
                if (tests) {
                  receive.test();
                }
              }
              assertThat(Runs.timed(mpi, receive::await) > 2e-4).isEqualTo(waits);
            }));
  }

  @Test
  void blockingAddsItsWakeUpToEachWait() {
    assertThat(
            Runs.latency(
                    PAIR.machine(Runs.machine(directory, "k", "mpi.wake-up-ns = 5 us")), 1, 8, 1)
                - Runs.latency(PAIR, 1, 8, 1))
        .isCloseTo(5e-6, withinPercentage(1));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void sendsLeakUnlessFreed(boolean frees) {
    Result result =
        Runs.completed(
            PAIR,
            Runs.pair(
                mpi -> {
                  for (int i = 0; i < 15; i++) {
                    Request send = mpi.world().isend(Buffer.of(new int[] {i}), 1, 0);
                    if (frees) {
                      send.free();
                    }
                  }
                },
                mpi -> {
                  int[] got = new int[1];
                  for (int i = 0; i < 15; i++) {
                    mpi.world().recv(Buffer.of(got), 0, 0);
                    assertThat(got).containsExactly(i);
                  }
                }));
    assertThat(result.toString().contains("15 sends")).isEqualTo(!frees);
  }

  @ParameterizedTest
  @CsvSource({"0, COMPLETED", "1, FAILED"})
  void aChangedSendBufferIsFoundWhenAskedFor(String check, Outcome outcome) {
    assertThat(
            PAIR.mca("mpi_check_buffer_write", check)
                .run(
                    Runs.pair(
                        mpi -> {
                          int[] data = new int[9000];
                          Request send = mpi.world().isend(Buffer.of(data), 1, 0);
                          data[5] = 1;
                          send.await();
                        },
                        mpi -> mpi.world().recv(LARGE, 0, 0)))
                .outcome())
        .isEqualTo(outcome);
  }

  @ParameterizedTest
  @CsvSource({"'', 0.99, 1.01, 1", "thread, 0, 1e-4, 1.142857", "rdma, 0, 1e-4, 1"})
  void aLockWaitsForItsTargetUnlessAThreadOrTheTniServesIt(
      String mode, double least, double most, double computing) {
    Runs.completed(
        mode.isEmpty()
            ? PAIR
            : PAIR.machine(Runs.machine(directory, "k", "mpi.one-sided-progress = " + mode)),
        mpi -> {
          Window window = mpi.world().createWindow(Buffer.of(new long[1]));
          if (mpi.world().rank() == 0) {
            mpi.compute(1e-4);
            assertThat(
                    Runs.timed(
                        mpi,
                        () -> {
                          window.lock(Window.Lock.EXCLUSIVE, 1);
                          window.put(Buffer.of(new long[] {7}), 1, 0);
                          window.unlock(1);
                        }))
                .isBetween(least, most);
          } else {
            assertThat(Runs.timed(mpi, () -> mpi.compute(128e9, 0)))
                .isCloseTo(computing, withinPercentage(0.01));
          }
          window.free();
        });
  }

  @Test
  void theStatisticsHaveTheirRowsInOrderAndAddUp() {
    Scenario job = Scenario.onNodes("2x3x4").machine("k").ranksPerNode(2);
    assertThat(
            job.mca("mpi_print_stats", "1")
                .runBuiltin("patterns", "halo", "2", "64")
                .errorOutput(0))
        .containsSubsequence(
            "MPI Statistical Information",
            "MPI Information",
            "Dimension",
            "2x3x4",
            "MPI Memory Usage (MiB)",
            "Estimated_Memory_Size",
            "Per-peer Communication Count",
            "In_Node",
            "Neighbor",
            "Not_Neighbor",
            "Total_Count",
            "Connection",
            "Max_Hop",
            "Average_Hop",
            "Per-peer Transmission Size (MiB)",
            "In_Node");
    Result each = job.mca("mpi_print_stats", "2").runBuiltin("patterns", "halo", "2", "64");
    for (int rank = 0; rank < 48; rank++) {
      int[] counts =
          Pattern.compile("(?m)^(?:In_Node|Neighbor|Not_Neighbor|Total_Count) +(\\d+)")
              .matcher(each.errorOutput(rank))
              .results()
              .mapToInt(row -> Integer.parseInt(row.group(1)))
              .toArray();
      assertThat(counts[0] + counts[1] + counts[2]).isEqualTo(counts[3]).isEqualTo(12);
    }
  }
}
