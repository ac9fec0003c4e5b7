package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.fujizuka.config.Machine;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.internal.endpoint.MemoryEstimate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The Angara preset and its MPICH. */
class AngaraTest {
  private static final Scenario PAIR = Scenario.onNodes("2").machine("angara");
  private static final Scenario WHOLE = Scenario.onNodes("4x2x2x2").machine("angara");

  @TempDir Path directory;

  @Test
  void aHopTakes850NanosecondsAndEachFurtherOne129() {
    double near = Runs.latency(WHOLE, 1, 8, 1);
    assertThat(near).isCloseTo(0.85e-6, withinPercentage(1));
    assertThat(Runs.latency(WHOLE, 2, 8, 2) - near).isCloseTo(129e-9, withinPercentage(1));
    assertThat(Runs.latency(WHOLE, 30, 8, 30)).isCloseTo(1.366e-6, withinPercentage(0.5));
    assertThat(PAIR.run(mpi -> {}).toString()).contains("estimates");
  }

  @Test
  void neitherALinkNorANodePassesItsRate() {
    Scenario uncapped =
        PAIR.machine(Runs.machine(directory, "angara", "network.node-bytes-per-second = 0"));
    assertThat(1e8 / Runs.latency(uncapped, 1, 100_000_000, 1)).isBetween(9e9, 9.375e9);
    Buffer data = Buffer.ofSize(10_000_000);
    List<Integer> neighbours = List.of(1, 3, 4, 8, 16);
    Runs.completed(
        WHOLE,
        mpi -> {
          if (mpi.world().rank() == 0) {
            assertThat(
                    5e7
                        / Runs.timed(
                            mpi,
                            () ->
                                mpi.awaitAll(
                                    neighbours.stream()
                                        .map(peer -> mpi.world().isend(data, peer, 0))
                                        .toArray(Request[]::new))))
                .isBetween(7.5e9, 8e9);
          } else if (neighbours.contains(mpi.world().rank())) {
            mpi.world().recv(data, 0, 0);
          }
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "16 | false | {short=1}",
        "17 | false | {eager=1}",
        "16 | true | {eager=1}",
        "131032 | false | {eager=1, ring_space=1}",
        "131033 | false | {rendezvous_control=2, rendezvous_data=1, rendezvous_get=1}"
      })
  void aSendTakesTheFirstPathThatFits(int bytes, boolean gaps, String messages) {
    Buffer data =
        gaps ? Buffer.ofSize(1, Datatype.vector(2, 1, 2, Datatype.LONG)) : Buffer.ofSize(bytes);
    assertThat(
            Runs.traffic(
                PAIR,
                mpi -> {},
                Runs.pair(
                    mpi -> mpi.world().send(data, 1, 0), mpi -> mpi.world().recv(data, 0, 0))))
        .hasToString(messages);
  }

  @Test
  void theReceiverPullsARendezvousWhileTheSenderComputes() {
    Buffer data = Buffer.ofSize(1 << 20);
    Runs.completed(
        PAIR,
        Runs.pair(
            mpi -> {
              Request send = mpi.world().isend(data, 1, 0);
              mpi.compute(1);
              send.await();
            },
            mpi ->
                assertThat(Runs.timed(mpi, () -> mpi.world().recv(data, 0, 0))).isLessThan(1e-3)));
  }

  @Test
  void aFullRingHoldsTheSenderUntilItsPeerPolls() {
    Runs.completed(
        PAIR,
        Runs.pair(
            mpi -> {
              for (int i = 0; i < 9; i++) {
                int[] data = new int[i % 2 == 0 ? 30_000 : 1];
                data[0] = i;
                mpi.world().send(Buffer.of(data), 1, 0);
                assertThat(mpi.wtime() > 1).isEqualTo(i >= 4);
              }
            },
            mpi -> {
              mpi.compute(1);
              int[] data = new int[30_000];
              for (int i = 0; i < 9; i++) {
                mpi.world().recv(Buffer.of(data), 0, 0);
                assertThat(data[0]).isEqualTo(i);
              }
            }));
  }

  @Test
  void headToHeadSendsOf64KibFinishHereAndDeadlockOnK() {
    assertThat(Runs.headToHead(PAIR, 1, 65_536)).isEqualTo(Outcome.COMPLETED);
    assertThat(Runs.headToHead(PAIR.machine("k"), 1, 65_536)).isEqualTo(Outcome.DEADLOCK);
  }

  @Test
  void memoryHasARecordAndARingForEachPeerAndGrowsWithRequests() {
    Machine angara = Machine.preset("angara");
    for (int ranks : new int[] {32, 1_000_000}) {
      Placement placement = new Placement(ranks, IntStream.range(0, ranks).toArray());
      assertThat(
              MemoryEstimate.of(angara, angara.mca(), placement).mostBytes()
                  - 262_144L * (ranks - 1))
          .isEqualTo(ranks == 32 ? 14_592 : 456_000_000);
    }
    IntToDoubleFunction mebibytes =
        requests ->
            Runs.statistic(
                Runs.completed(
                    PAIR.mca("mpi_print_stats", "2"),
                    mpi -> {
                      List<Request> live =
                          IntStream.range(0, requests)
                              .mapToObj(
                                  tag -> mpi.world().irecv(Buffer.ofSize(0), Comm.ANY_SOURCE, tag))
                              .toList();
                      live.forEach(Request::cancel);
                      live.forEach(Request::await);
                    }),
                0,
                "Estimated_Memory_Size");
    assertThat(mebibytes.applyAsDouble(1000) - mebibytes.applyAsDouble(0))
        .isCloseTo(864_000 / 0x1p20, within(0.011));
  }

  @Test
  void pollingAllRingsCostsTimeForEachRankAndSoDoesAnyWildcard() {
    String all = Runs.machine(directory, "angara", "mpi.rings.poll-mode = all");
    double flat = Runs.latency(PAIR, 1, 8, 1);
    for (int ranks : new int[] {8, 32}) {
      Scenario job = WHOLE.ranks(ranks);
      assertThat(Runs.latency(job, 1, 8, 1)).isCloseTo(flat, within(1e-11));
      assertThat(Runs.latency(job.machine(all), 1, 8, 1) - flat)
          .isCloseTo((ranks - 2) * 10e-9, within(1e-11));
      assertThat(Runs.latency(job, 1, 8, Comm.ANY_SOURCE) - flat)
          .isCloseTo((ranks - 2) * 10e-9, within(1e-11));
    }
  }

  @Test
  void theOptimisedBarrierAndAllreduceKeepTheRoundsAndAreFaster() {
    Scenario stock =
        WHOLE
            .mca("coll_select_barrier_algorithm", "bruck")
            .mca("coll_select_allreduce_algorithm", "recursive_doubling");
    Program barrier = mpi -> mpi.world().barrier();
    Program allreduce =
        mpi -> {
          long[] sum = {mpi.world().rank()};
          mpi.world().allreduce(Buffer.IN_PLACE, Buffer.of(sum), Op.SUM);
          assertThat(sum).containsExactly(496);
        };
    assertThat(Runs.traffic(stock, mpi -> {}, barrier)).hasToString("{short=160}");
    assertThat(Runs.traffic(WHOLE, mpi -> {}, barrier)).hasToString("{direct=160}");
    for (Program program : List.of(barrier, allreduce)) {
      assertThat(Runs.completed(WHOLE, program).seconds())
          .isLessThan(Runs.completed(stock, program).seconds());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"fugaku", "k", "angara", "all"})
  void oneProgramGivesTheSameDataOnEveryMachineAndAnyPartitions(String name) {
    Scenario job =
        Scenario.onNodes("14")
            .ranksPerNode(2)
            .machine(
                name.equals("all")
                    ? Runs.machine(directory, "angara", "mpi.rings.poll-mode = all")
                    : name);
    Program program =
        mpi -> {
          for (Collective collective : Collective.values()) {
            for (int count :
                new int[] {1, 300, collective.key().matches("bcast|.*reduce") ? 20_000 : 2}) {
              // Each checks its result against a serial reference.
              new EveryCollective(mpi.world(), count, 5, false, count != 300, false, true)
                  .run(collective);
            }
          }
        };
    assertThat(Runs.completed(job.partitions(2), program).digest())
        .isEqualTo(Runs.completed(job.partitions(1), program).digest());
  }

  @Test
  void smallShapesThatCloseNoRingStillFit() {
    for (String nodes : List.of("3:torus", "3x3")) {
      assertThat(
              Scenario.onNodes(nodes).machine("angara").run(mpi -> mpi.world().barrier()).outcome())
          .isEqualTo(Outcome.COMPLETED);
    }
  }
}
