package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.Fujitsu;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.PersistentRequest;
import org.fujizuka.mpi.ProbedMessage;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.SendMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The point-to-point calls beyond plain sends and receives, and the rules of progress. */
class SendModesTest {
  private static final Scenario TWO = Scenario.onNodes("2x3x2:torus").ranks(2);
  private static final Buffer SMALL = Buffer.ofSize(8);
  private static final Buffer LARGE = Buffer.ofSize(8_000_000);

  @ParameterizedTest
  @CsvSource({
    "STANDARD, 2, false",
    "SYNCHRONOUS, 2, true",
    "STANDARD, 100000, true",
    "BUFFERED, 100000, false"
  })
  void aSendWaitsForALateReceiveOrNot(SendMode mode, int ints, boolean waits) {
    Runs.completed(
        TWO,
        Runs.pair(
            mpi -> {
              int[] data = IntStream.range(0, ints).toArray();
              mpi.attachBuffer(400_000);
              mpi.world().send(Buffer.of(data), 1, 0, mode);
              Arrays.fill(data, -1);
              assertThat(mpi.wtime() > 1).isEqualTo(waits);
              mpi.detachBuffer();
            },
            mpi -> {
              int[] data = new int[ints];
              mpi.compute(1);
              assertThat(mpi.world().recv(Buffer.of(data), 0, 0).count(Datatype.INT))
                  .isEqualTo(ints);
              assertThat(data).isEqualTo(IntStream.range(0, ints).toArray());
            }));
  }

  @Test
  void aBufferedSendNeedsRoom() {
    assertThat(
            Runs.ending(
                Outcome.FAILED, TWO, mpi -> mpi.world().send(SMALL, 0, 0, SendMode.BUFFERED)))
        .contains("MPI_Bsend", "Attach a larger one");
  }

  @Test
  void probesSeeMessagesAndAMatchedProbeHidesItsOwn() {
    Runs.completed(
        TWO,
        Runs.pair(
            mpi -> {
              mpi.compute(1e-3);
              mpi.world().send(Buffer.of(new int[] {1}), 1, 5);
              mpi.world().send(LARGE, 1, 5);
            },
            mpi -> {
              Comm world = mpi.world();
              assertThat(world.iprobe(0, 5)).isEmpty();
              assertThat(world.probe(Comm.ANY_SOURCE, Comm.ANY_TAG).toString())
                  .isEqualTo("source 0, tag 5, 4 bytes");
              ProbedMessage first = world.mprobe(0, 5);
              Optional<ProbedMessage> second = Optional.empty();
              while (second.isEmpty()) {
                second = world.improbe(0, 5);
              }
              assertThat(second.get().irecv(LARGE).await().bytes()).isEqualTo(8_000_000);
              int[] got = new int[1];
              first.recv(Buffer.of(got));
              assertThat(got).containsExactly(1);
            }));
  }

  @Test
  void aCancelledReceiveLeavesItsMessageToTheNext() {
    Runs.completed(
        TWO,
        Runs.pair(
            mpi -> {
              mpi.compute(1e-3);
              mpi.world().send(SMALL, 1, 0);
            },
            mpi -> {
              Request first = mpi.world().irecv(SMALL, 0, 0);
              Request second = mpi.world().irecv(SMALL, 0, 0);
              first.cancel();
              assertThat(mpi.awaitSome(first, second)).containsExactly(0);
              assertThat(first.await().isCancelled()).isTrue();
              assertThat(mpi.testAny(first, second)).isEqualTo(-1);
              assertThat(mpi.awaitAny(first, second)).isEqualTo(1);
              second.cancel();
              assertThat(second.await().isCancelled()).isFalse();
            }));
  }

  @Test
  void persistentRequestsCarryNewDataInTheTimeOfPlainOnes() {
    Function<Boolean, Result> run =
        persistent ->
            Runs.completed(
                TWO,
                mpi -> {
                  Comm world = mpi.world();
                  int peer = 1 - world.rank();
                  int[] out = new int[1];
                  int[] in = new int[1];
                  PersistentRequest[] both = {
                    world.recvInit(Buffer.of(in), peer, 0), world.sendInit(Buffer.of(out), peer, 0)
                  };
                  for (out[0] = 1; out[0] < 30; out[0]++) {
                    if (persistent) {
                      mpi.startAll(both);
                      mpi.awaitAll(both);
                    } else {
                      mpi.awaitAll(
                          world.irecv(Buffer.of(in), peer, 0),
                          world.isend(Buffer.of(out), peer, 0));
                    }
                    assertThat(in).isEqualTo(out);
                  }
                });
    assertThat(run.apply(true).toString())
        .isEqualTo(run.apply(false).toString())
        .doesNotContain("warning");
  }

  private static double lateSendSeconds(Scenario job, int tag, Buffer data) {
    return Double.parseDouble(
        Runs.completed(
                job,
                Runs.pair(
                    mpi -> {
                      Runs.waitUntil(mpi, 1e-3);
                      mpi.world().iprobe(1, 0);
                      mpi.world().send(data, 1, 0);
                      System.out.print(mpi.wtime() - 1e-3);
                    },
                    mpi -> mpi.world().recv(data, 0, tag)))
            .output(0));
  }

  @Test
  void aHastyRendezvousSavesARoundTripUnlessTheReceiveHasAWildcard() {
    Scenario k = TWO.machine("k");
    Scenario hasty = k.mca("pml_ob1_use_hasty_rendezvous", "1");
    assertThat(lateSendSeconds(TWO.mca("pml_ob1_use_hasty_rendezvous", "1"), 0, LARGE))
        .isEqualTo(lateSendSeconds(TWO, 0, LARGE));
    assertThat(lateSendSeconds(k, 0, LARGE) - lateSendSeconds(hasty, 0, LARGE))
        .isBetween(2e-6, 5e-6);
    assertThat(lateSendSeconds(hasty, Comm.ANY_TAG, LARGE))
        .isEqualTo(lateSendSeconds(k, Comm.ANY_TAG, LARGE));
  }

  @Test
  void severalPathsSpeedUpALargeMessageIfThereAreTnisForThem() {
    Scenario several = TWO.mca("common_tofu_use_multi_path", "1");
    assertThat(lateSendSeconds(several, 0, LARGE)).isLessThan(0.6 * lateSendSeconds(TWO, 0, LARGE));
    assertThat(lateSendSeconds(several.mca("common_tofu_max_tnis", "1"), 0, LARGE))
        .isEqualTo(lateSendSeconds(TWO, 0, LARGE));
  }

  @ParameterizedTest
  @CsvSource({
    "nothing, 0, false",
    "tests, 0, true",
    "extended, 0, true",
    "assistant, 0, false",
    "assistant, 1, true",
    "assistant, 2, true",
    "nothing, 2, false",
    "stopped, 2, false",
    "nothing, 3, true",
    "stopped, 3, true"
  })
  void aRendezvousHidesBehindComputationOnlyWithHelp(String help, String mode, boolean hidden) {
    Result result =
        Runs.completed(
            TWO.mca("opal_progress_thread_mode", mode),
            mpi -> {
              Comm world = mpi.world();
              Fujitsu fujitsu = mpi.fujitsu();
              boolean sends = world.rank() == 0;
              PersistentRequest request =
                  help.equals("extended")
                      ? (sends
                          ? fujitsu.prequestSendInit(world, LARGE, 1, 0)
                          : fujitsu.prequestRecvInit(world, LARGE, 0, 0))
                      : (sends ? world.sendInit(LARGE, 1, 0) : world.recvInit(LARGE, 0, 0));
              request.start();
              fujitsu.progressStop();
              if (help.equals("assistant") || help.equals("stopped")) {
                fujitsu.progressStart();
                fujitsu.progressStart();
              }
              if (help.equals("stopped")) {
                fujitsu.progressStop();
              }
              for (int i = 0; i < 100; i++) {
                mpi.compute(1e-4);
                if (help.equals("tests")) {
                  request.test();
                }
              }
              fujitsu.progressStop();
              double start = mpi.wtime();
              request.await();
              assertThat(mpi.wtime() - start < 1e-5).isEqualTo(hidden);
            });
    assertThat(result.toString().contains("a rendezvous of 8000000 bytes stalled"))
        .as("%s", result)
        .isEqualTo(!hidden);
    assertThat(result.toString()).doesNotContain("undefined");
  }

  @Test
  void derivedTypesGatherAndScatterTheirElements() {
    Datatype column = Datatype.resized(Datatype.vector(3, 1, 3, Datatype.INT), 0, 4);
    Runs.completed(
        Scenario.onNodes("3"),
        mpi -> {
          Comm world = mpi.world();
          int rank = world.rank();
          int[] matrix = IntStream.range(0, 9).toArray();
          int[] own = new int[3];
          world.scatter(Buffer.of(matrix).as(3, column), Buffer.of(own), 0);
          assertThat(own).containsExactly(rank, rank + 3, rank + 6);
          int[] corner = new int[4];
          world.sendrecv(
              Buffer.of(matrix)
                  .as(
                      1,
                      Datatype.subarray(
                          new int[] {3, 3}, new int[] {2, 2}, new int[] {1, 1}, Datatype.INT)),
              rank,
              0,
              Buffer.of(corner),
              rank,
              0);
          assertThat(corner).containsExactly(4, 5, 7, 8);
          int[] sparse = {rank, -1, -1, 10};
          world.allreduce(
              Buffer.IN_PLACE,
              Buffer.of(sparse)
                  .as(1, Datatype.indexed(new int[] {1, 1}, new int[] {0, 3}, Datatype.INT)),
              Op.SUM);
          assertThat(sparse).containsExactly(3, -1, -1, 30);
          int[] located = {rank == 0 ? 1 : 7, rank};
          world.allreduce(Buffer.IN_PLACE, Buffer.of(located).as(1, Datatype.INT_INT), Op.MAXLOC);
          assertThat(located).containsExactly(7, 1);
          world.sendrecvReplace(Buffer.of(own), (rank + 1) % 3, 0, (rank + 2) % 3, 0);
          assertThat(own[0]).isEqualTo((rank + 2) % 3);
        });
    assertThat(Datatype.struct(new int[] {1, 1}, new long[] {0, 8}, Datatype.DOUBLE, Datatype.BYTE))
        .extracting(Datatype::size, Datatype::extent)
        .containsExactly(9L, 16L);
  }
}
