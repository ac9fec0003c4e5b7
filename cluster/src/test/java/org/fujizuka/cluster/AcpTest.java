package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Group;
import org.fujizuka.mpi.acp.Acp;
import org.fujizuka.mpi.acp.AcpCollective;
import org.fujizuka.mpi.acp.CopyList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** ACP's basic layer and its collectives. */
class AcpTest {
  private static final Scenario FOUR = Scenario.onNodes("4");
  private static final int LARGE = 1 << 22;

  /** What each rank does between {@code acp_init} and {@code acp_finalize}. */
  private static Program acp(Consumer<Acp> body) {
    return mpi -> {
      try (Acp acp = Acp.init(LARGE)) {
        body.accept(acp);
      }
    };
  }

  private static long word(Acp acp, long offset) {
    return acp.address(acp.starterGa(acp.rank()) + offset)
        .orElseThrow()
        .memory()
        .get(ValueLayout.JAVA_LONG_UNALIGNED, 0);
  }

  private static void setWord(Acp acp, long offset, long value) {
    acp.address(acp.starterGa(acp.rank()) + offset)
        .orElseThrow()
        .memory()
        .set(ValueLayout.JAVA_LONG_UNALIGNED, 0, value);
  }

  /** Each rank's first word is 100 more than its rank. Rank 0 acts, and then all check. */
  private static Program byRankZero(Consumer<Acp> action, Consumer<Acp> check) {
    return acp(
        acp -> {
          setWord(acp, 0, 100 + acp.rank());
          acp.sync();
          if (acp.rank() == 0) {
            action.accept(acp);
          } else {
            acp.compute(1);
          }
          check.accept(acp);
        });
  }

  @Test
  void aThirdPartyCopiesWhileBothEndsCompute() {
    Program copy =
        byRankZero(
            acp -> acp.complete(acp.copy(acp.starterGa(2), acp.starterGa(1), LARGE, Acp.NULL)),
            acp -> {
              assertThat(word(acp, 0)).isEqualTo(acp.rank() == 2 ? 101 : 100 + acp.rank());
              assertThat(acp.wtime() < 0.01).isEqualTo(acp.rank() == 0);
            });
    // The get and the notice are the control messages. Data that went through rank 0 would be two.
    assertThat(Runs.traffic(FOUR, byRankZero(_ -> {}, _ -> {}), copy))
        .hasToString("{acp_command=1, acp_control=2, acp_data=1}");
  }

  @ParameterizedTest
  @CsvSource({"1, 101", "-1, 101", "-2, 101", "0, 102"})
  void aCopyWaitsForItsOrder(long order, long arrives) {
    Runs.completed(
        FOUR,
        byRankZero(
            acp -> {
              assertThat(acp.copy(acp.starterGa(2), acp.starterGa(1), LARGE, Acp.NULL))
                  .isEqualTo(1);
              acp.copy(acp.starterGa(3), acp.starterGa(2), 8, order);
            },
            acp -> assertThat(acp.rank() == 3 ? word(acp, 0) : arrives).isEqualTo(arrives)));
  }

  @Test
  void aContinuedCopyFollowsAtOnceAndLandsLast() {
    Function<Long, Double> seconds =
        order -> {
          double[] taken = new double[1];
          Runs.completed(
              FOUR,
              byRankZero(
                  acp -> {
                    setWord(acp, 8, 7);
                    taken[0] = -acp.wtime();
                    acp.copy(acp.starterGa(1), acp.starterGa(0), LARGE, Acp.NULL);
                    acp.complete(acp.copy(acp.starterGa(1), acp.starterGa(0) + 8, 8, order));
                    taken[0] += acp.wtime();
                  },
                  acp -> assertThat(acp.rank() == 1 ? word(acp, 0) : 7).isEqualTo(7)));
          return taken[0];
        };
    assertThat(seconds.apply(Acp.CONT)).isLessThan(seconds.apply(Acp.ALL) - 5e-7);
  }

  @Test
  void completionCoversAllEarlierOperationsAndAWaitingOneHoldsUpTheQueue() {
    Runs.completed(
        FOUR,
        byRankZero(
            acp -> {
              long first = acp.copy(acp.starterGa(2), acp.starterGa(1), LARGE, Acp.NULL);
              assertThat(List.of(acp.inquire(first), acp.inquire(Acp.NULL), acp.inquire(99)))
                  .containsExactly(1, 0, 0);
              acp.copy(acp.starterGa(3), acp.starterGa(2), 8, first);
              long last = acp.copy(acp.starterGa(0) + 8, acp.starterGa(0), 8, Acp.NULL);
              acp.compute(1e-4);
              assertThat(word(acp, 8)).isZero();
              acp.complete(last);
              assertThat(word(acp, 8)).isEqualTo(100);
              assertThat(LongStream.rangeClosed(first, last).map(acp::inquire)).containsOnly(0L);
            },
            _ -> {}));
  }

  @Test
  void aFullQueueBlocksTheCaller() {
    Runs.completed(
        FOUR,
        byRankZero(
            acp -> {
              long first = acp.copy(acp.starterGa(2), acp.starterGa(1), LARGE, Acp.NULL);
              for (int entry = 2; entry <= 4097; entry++) {
                acp.copy(acp.starterGa(1) + 8, acp.starterGa(0), 8, first);
                if (entry >= 4096) {
                  assertThat(acp.inquire(first)).isEqualTo(4097 - entry);
                }
              }
            },
            _ -> {}));
  }

  @ParameterizedTest
  @CsvSource({"fugaku, acp_atomic", "k, acp_command", "angara, acp_command"})
  void atomicsAreAtomicAndNeedTheOwnersThreadWithoutTheHardware(String machine, String kind) {
    long[] fetched = new long[24];
    long[] swapped = new long[24];
    Map<String, Long> traffic =
        Runs.traffic(
            Scenario.onNodes("12").ranksPerNode(2).machine(machine),
            acp(Acp::sync),
            acp(
                acp -> {
                  long own = acp.starterGa(acp.rank());
                  long shared = acp.starterGa(0);
                  acp.update8(Acp.Update.ADD, own + 32, shared, 1, Acp.NULL);
                  acp.cas8(own + 40, shared + 8, 0, 1 + acp.rank(), Acp.NULL);
                  acp.update4(Acp.Update.ADD, own + 48, shared + 16, 0x8000_0001, Acp.NULL);
                  acp.sync();
                  fetched[acp.rank()] = word(acp, 32);
                  swapped[acp.rank()] = word(acp, 40);
                  if (acp.rank() == 0) {
                    assertThat(List.of(word(acp, 0), word(acp, 16))).containsExactly(24L, 24L);
                  }
                }));
    assertThat(fetched).containsExactlyInAnyOrder(LongStream.range(0, 24).toArray());
    assertThat(swapped).containsOnlyOnce(0);
    assertThat(traffic).containsOnlyKeys(kind, "acp_control").containsEntry(kind, 3 * 22L);
  }

  @Test
  void coloursShareTheTnisOfANodeThatHasFewer(@TempDir Path directory) throws IOException {
    Path machine = directory.resolve("two.conf");
    Files.writeString(machine, "extends = fugaku\nnetwork.tnis = 2\n");
    Runs.completed(
        FOUR.machine(machine.toString()),
        byRankZero(
            acp -> {
              assertThat(acp.colours()).isEqualTo(4);
              long own = acp.ga(acp.register(Buffer.of(new long[] {7}), 3), 0);
              acp.complete(acp.copy(acp.starterGa(1), own, 8, Acp.NULL));
            },
            acp -> assertThat(word(acp, 0)).isEqualTo(acp.rank() == 1 ? 7 : 100 + acp.rank())));
  }

  @Test
  void aGaKnowsItsRankColourAndAddressAndAResetRenumbers() {
    Runs.completed(
        FOUR,
        acp(
            acp -> {
              long[] memory = {5, 6};
              long ga = acp.ga(acp.register(Buffer.of(memory), 3), 8);
              assertThat(
                      List.of(
                          acp.rankOf(ga), acp.colourOf(ga), acp.rankOf(Acp.NULL), acp.colours()))
                  .containsExactly(acp.rank(), 3, -1, 4);
              assertThat(acp.address(ga).orElseThrow().memory().toArray(ValueLayout.JAVA_LONG))
                  .containsExactly(6);
              assertThat(acp.address(acp.starterGa((acp.rank() + 1) % 4))).isEmpty();
              acp.complete(acp.copy(acp.starterGa((acp.rank() + 1) % 4), ga, 8, Acp.NULL));
              acp.reset(new int[] {2, 0, 3, 1}[acp.rank()]);
              assertThat(word(acp, 0)).isZero();
              setWord(acp, 8, acp.rank());
              acp.copy(
                  acp.starterGa((acp.rank() + 1) % 4) + 16,
                  acp.starterGa(acp.rank()) + 8,
                  8,
                  Acp.NULL);
              acp.sync();
              assertThat(word(acp, 16)).isEqualTo((acp.rank() + 3) % 4);
              assertThat(acp.everyone().rank()).isEqualTo(acp.rank());
            }));
  }

  @Test
  void aProgramMayCatchAMistakeAndEnd() {
    Program careful =
        byRankZero(
            acp -> {},
            acp -> assertThatThrownBy(() -> acp.starterGa(99)).hasMessageContaining("no rank 99"));
    assertThat(FOUR.run(careful).outcome()).isEqualTo(Outcome.COMPLETED);
  }

  @Test
  void mistakesStopTheRunWithTheirCause() {
    Map<String, Consumer<Acp>> mistakes =
        Map.of(
            "passes the end",
            acp -> acp.copy(acp.starterGa(1) + 8, acp.starterGa(2), LARGE, Acp.NULL),
            "misaligned",
            acp -> acp.update8(Acp.Update.OR, acp.starterGa(0), acp.starterGa(1) + 4, 1, Acp.NULL),
            "caller's own",
            acp -> acp.cas4(acp.starterGa(1), acp.starterGa(1), 0, 1, Acp.NULL),
            "no global memory",
            acp -> acp.copy(Acp.NULL, acp.starterGa(1), 8, Acp.NULL),
            "no round has begun",
            acp -> acp.create(CopyList.broadcast(0, 0), acp.everyone(), 0).await(),
            "no rank 4",
            acp -> acp.starterGa(4),
            "where another called",
            Acp::sync,
            "acp_abort: enough",
            acp -> acp.abort("enough"));
    mistakes.forEach(
        (cause, mistake) ->
            assertThat(Runs.ending(Outcome.FAILED, FOUR, byRankZero(mistake, _ -> {})))
                .contains(cause));
    assertThat(Runs.ending(Outcome.FAILED, FOUR, mpi -> Acp.init()))
        .contains("without acp_finalize");
    assertThat(
            Runs.ending(
                Outcome.DEADLOCK,
                FOUR,
                acp(
                    acp -> {
                      AcpCollective collective =
                          acp.create(CopyList.broadcast(0, 8), acp.everyone(), 0, Buffer.ofSize(8));
                      collective.ready();
                      while (!collective.test()) {
                        assertThat(acp.procs()).isEqualTo(4);
                      }
                    })))
        .contains("AcpCollective.test");
  }

  private static void round(Acp acp, AcpCollective collective, int master) {
    collective.ready();
    if (acp.rank() == master) {
      collective.start();
    }
    collective.await();
  }

  private static Program broadcasts(int rounds) {
    return acp(
        acp -> {
          long[] data = new long[1];
          AcpCollective collective =
              acp.create(CopyList.broadcast(3, 8), acp.everyone(), 0, Buffer.of(data));
          for (int round = 1; round <= rounds; round++) {
            acp.compute(acp.rank() == round % 11 ? 1e-3 : 0);
            assertThat(data).containsExactly(round - 1);
            data[0] = acp.rank() == 3 ? round : -1;
            round(acp, collective, 0);
            assertThat(data).containsExactly(round);
          }
          collective.free();
        });
  }

  @Test
  void roundsSendTheGasOnceAndWaitForEveryMember() {
    Scenario job = Scenario.onNodes("11");
    Map<String, Long> one = Runs.traffic(job, broadcasts(0), broadcasts(1));
    assertThat(one).containsEntry("acp_data", 10L);
    one.replaceAll((_, count) -> 100 * count);
    assertThat(Runs.traffic(job, broadcasts(0), broadcasts(100))).isEqualTo(one);
    assertThat(Runs.traffic(job, acp(_ -> {}), broadcasts(0))).hasToString("{acp_control=10}");
    List<CopyList.Copy> copies = CopyList.broadcast(0, 8).copies(16);
    assertThat(
            Stream.iterate(14, index -> index != CopyList.NONE, index -> copies.get(index).after()))
        .hasSize(4);
  }

  @Test
  void everyListMovesItsDataUnderAMasterOutsideTheGroup() {
    Program program =
        acp(
            acp -> {
              Group group = acp.everyone().exclude(2);
              int size = group.size();
              int own = group.rank();
              List<CopyList> lists =
                  List.of(
                      CopyList.flatBroadcast(1, 8),
                      CopyList.chainBroadcast(1, 8),
                      CopyList.gather(1, 8),
                      CopyList.scatter(1, 8),
                      CopyList.allgather(8),
                      CopyList.alltoall(8));
              for (int kind = 0; kind < lists.size(); kind++) {
                long[] first = LongStream.range(0, size).map(i -> 100L * own + i).toArray();
                long[] second = LongStream.range(0, size).map(i -> -100L * own - i).toArray();
                AcpCollective collective =
                    acp.create(lists.get(kind), group, 2, Buffer.of(first), Buffer.of(second));
                if (acp.rank() == 2) {
                  collective.start();
                  collective.await();
                } else {
                  collective.ready();
                  acp.compute(1e-2);
                  double before = acp.wtime();
                  collective.await();
                  // No time has passed but that of the second reading.
                  assertThat(acp.wtime() - before).isCloseTo(100e-9, withinPercentage(0.01));
                  long column = kind == 5 ? own : 0;
                  if (kind < 2 || kind == 3) {
                    assertThat(first[0]).isEqualTo(kind == 3 ? -100 - own : 100);
                  } else if (kind > 3 || own == 1) {
                    assertThat(second)
                        .isEqualTo(LongStream.range(0, size).map(i -> 100 * i + column).toArray());
                  }
                }
                collective.free();
                acp.sync();
              }
              assertThat(acp.memory().masterBytes()).isZero();
            });
    Scenario job = Scenario.onNodes("14").ranksPerNode(2).ranks(27);
    assertThat(Runs.completed(job.partitions(2), program).digest())
        .isEqualTo(Runs.completed(job.partitions(1), program).digest());
  }

  @ParameterizedTest
  @ValueSource(ints = {250, 1000})
  void memoryScalesTo40And200MegabytesAtAMillion(int ranks) {
    String output =
        Scenario.onNodes("250").ranks(ranks).runBuiltin("acp", "broadcast", "1k").output(0);
    assertThat(Double.parseDouble(output.replaceAll("(?s).*master: (\\S+).*", "$1")) * 1e6 / ranks)
        .isCloseTo(40, withinPercentage(1));
    assertThat(Double.parseDouble(output.replaceAll("(?s).*list, (\\S+).*", "$1")) * 1e6 / ranks)
        .isCloseTo(200, withinPercentage(1));
  }
}
