package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.Request;
import org.junit.jupiter.api.Test;

/** What real runs printed in RIST's Fugaku seminar. */
class SeminarTest {
  private static final Scenario JOB =
      Scenario.onNodes("2x2x2").machine("fugaku-seminar").ranksPerNode(4);
  private static final Scenario TORUS = Scenario.onNodes("2x3x2:torus").machine("fugaku-seminar");

  private static void send(Comm world, int times, int bytes, int to) {
    for (int i = 0; i < times; i++) {
      if (world.rank() == 0) {
        world.send(Buffer.ofSize(bytes), to, 0);
      } else if (world.rank() == to) {
        world.recv(Buffer.ofSize(bytes), 0, 0);
      }
    }
  }

  private static String section(Scenario job, int warmUp, int times, int bytes) {
    return Runs.completed(
            job.mca("mpi_print_stats", "3"),
            mpi -> {
              send(mpi.world(), warmUp, bytes, 31);
              mpi.world().barrier();
              mpi.fujitsu().collectionStart();
              send(mpi.world(), times, bytes, 31);
              mpi.fujitsu().collectionStop();
              mpi.fujitsu().collectionPrint("send");
            })
        .errorOutput(0);
  }

  @Test
  void elevenOfTheFirstSendsGoByRendezvous() {
    assertThat(section(JOB, 0, 100_000, 8000))
        .contains(
            "Total_Count                100000 [   0]         0 [   1]    3125.0",
            "Not_Neighbor               100000 [   0]         0 [   1]    3125.0",
            "Connection                      4 [   0]         3 [   1]       3.1",
            "Eager                       99989 [   0]         0 [   1]    3124.7",
            "Rendezvous                     11 [   0]         0 [   1]       0.3");
    assertThat(section(JOB.mca("common_tofu_fastmode_threshold", "0"), 0, 100, 8000))
        .containsPattern("Eager +100 ");
    assertThat(section(JOB, 20, 100, 48_000)).containsPattern("Rendezvous +100 ");
    assertThat(section(JOB.mca("btl_tofu_eager_limit", "50000"), 20, 100, 48_000))
        .containsPattern("Eager +100 ");
  }

  @Test
  void memoryIsAsPrinted() {
    Result twoBroadcasts =
        Runs.completed(
            JOB.mca("mpi_print_stats", "2"),
            mpi -> {
              mpi.world().bcast(Buffer.ofSize(4), 0);
              mpi.world().bcast(Buffer.ofSize(4), 0);
            });
    IntStream.range(0, 32)
        .forEach(
            rank ->
                assertThat(Runs.statistic(twoBroadcasts, rank, "Estimated_Memory_Size"))
                    .isCloseTo(89.03, within(0.02)));
    Result nine =
        Runs.completed(
            Scenario.onNodes("64").mca("mpi_print_stats", "2"),
            mpi -> {
              IntStream.of(1, 2, 4, 8, 16, 32).forEach(peer -> send(mpi.world(), 20, 8, peer));
              IntStream.of(3, 5, 63).forEach(peer -> send(mpi.world(), 1, 8, peer));
            });
    assertThat(Runs.statistic(nine, 0, "Connection")).isEqualTo(9);
    assertThat(Runs.statistic(nine, 0, "Estimated_Memory_Size")).isCloseTo(95.53, within(0.02));
  }

  @Test
  void algorithmNumbersAreAsPrinted() {
    assertThat(
            Runs.completed(
                    JOB.mca("mpi_print_stats", "1"),
                    mpi -> {
                      mpi.world().barrier();
                      mpi.world().bcast(Buffer.ofSize(4), 0);
                      mpi.world()
                          .allreduce(Buffer.IN_PLACE, Buffer.ofSize(6, Datatype.DOUBLE), Op.SUM);
                    })
                .errorOutput(0)
                .replaceAll(" +", " "))
        .contains(
            "Barrier 200 0 - inf 2x 2x 2 32 1 0.0",
            "Bcast 200 0 - 4095 2x 2x 2 32 1",
            "Allreduce 3 0 - 4095 ");
  }

  /** The time of so many steps on rank 0, from a shorter loop that follows a warm-up. */
  private static double seconds(Scenario job, int steps, Program step) {
    int timed = 200;
    return Double.parseDouble(
        Runs.completed(
                job,
                mpi -> {
                  double start = 0;
                  for (int i = -20; i < timed; i++) {
                    if (i == 0) {
                      mpi.world().barrier();
                      start = mpi.wtime();
                    }
                    step.run(mpi);
                    if (i == timed - 1) {
                      mpi.world().barrier();
                    }
                  }
                  System.out.print((mpi.wtime() - start) * steps / timed);
                })
            .output(0));
  }

  private static void compare(String row, double[] measured, double... emulated) {
    System.out.printf(
        "%s: measured %s, emulated %s%n",
        row,
        Arrays.toString(measured),
        Arrays.stream(emulated).mapToObj("%.3f"::formatted).toList());
    for (int i = 0; i < measured.length; i++) {
      assertThat(emulated[i]).as(row).isCloseTo(measured[i], withinPercentage(25));
      for (int j = 0; j < i; j++) {
        assertThat(Double.compare(emulated[i], emulated[j]))
            .as(row)
            .isEqualTo(Double.compare(measured[i], measured[j]));
      }
    }
  }

  private static void compareGates(
      String row, int doubles, BiConsumer<Comm, Buffer> call, double... measured) {
    Program whole = mpi -> call.accept(mpi.world(), Buffer.ofSize(doubles, Datatype.DOUBLE));
    Program half = mpi -> call.accept(mpi.world(), Buffer.ofSize(doubles / 2, Datatype.DOUBLE));
    compare(
        row,
        measured,
        seconds(JOB, 100_000, whole),
        seconds(JOB, 200_000, half),
        seconds(JOB.mca("coll_tbi_repeat_max", "2"), 100_000, whole));
  }

  @Test
  void theGatesBeatSoftware() {
    compareGates("Bcast", 12, (world, data) -> world.bcast(data, 0), 0.79, 0.66, 0.62);
    compareGates(
        "Allreduce", 6, (world, data) -> world.allreduce(data, data, Op.SUM), 1.31, 0.61, 0.53);
  }

  @Test
  void eagerBeatsRendezvous() {
    Program step = mpi -> send(mpi.world(), 1, 48_000, 31);
    compare(
        "Send",
        new double[] {1.56, 1.17},
        seconds(JOB, 100_000, step),
        seconds(JOB.mca("btl_tofu_eager_limit", "50000"), 100_000, step));
  }

  private static double overlapped(int steps, int bytes, BiConsumer<Mpi, Request> between) {
    Buffer data = Buffer.ofSize(bytes);
    return seconds(
        TORUS,
        steps,
        mpi -> {
          Comm world = mpi.world();
          if (world.rank() < 2) {
            Request request = world.rank() == 0 ? world.isend(data, 1, 0) : world.irecv(data, 0, 0);
            between.accept(mpi, request);
            request.await();
          }
        });
  }

  @Test
  void onlyAnEagerOrAPolledTransferOverlaps() {
    compare(
        "Isend of 12,800 bytes",
        new double[] {0.47, 0.58, 0.48},
        overlapped(100_000, 12_800, (_, _) -> {}),
        overlapped(
            100_000,
            12_800,
            (mpi, request) -> {
              request.await();
              mpi.compute(1e-6);
            }),
        overlapped(100_000, 12_800, (mpi, _) -> mpi.compute(1e-6)));
    compare(
        "Isend of 8,000,000 bytes",
        new double[] {1.27, 1.35, 1.28},
        overlapped(1_000, 8_000_000, (_, _) -> {}),
        overlapped(1_000, 8_000_000, (mpi, _) -> mpi.compute(70e-6)),
        overlapped(
            1_000,
            8_000_000,
            (mpi, request) ->
                IntStream.range(0, 10)
                    .forEach(
                        _ -> {
                          mpi.compute(7e-6);
                          mpi.testAll(request);
                        })));
  }
}
