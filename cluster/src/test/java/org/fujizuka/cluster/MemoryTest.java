package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.IntStream;
import org.fujizuka.mpi.Buffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The library's memory, its tuning, the node's ledger, and the statistics that show them. */
class MemoryTest {
  private static final Scenario JOB = Scenario.onNodes("4x3x4:torus").mca("mpi_print_stats", "2");

  /** Rank 0 sends enough to every other rank to turn it fast. */
  private static final Program FAN =
      mpi ->
          IntStream.range(0, 12)
              .forEach(
                  _ -> {
                    if (mpi.world().rank() == 0) {
                      IntStream.range(1, 48)
                          .forEach(peer -> mpi.world().send(Buffer.ofSize(8), peer, 0));
                    } else {
                      mpi.world().recv(Buffer.ofSize(8), 0, 0);
                    }
                  });

  @ParameterizedTest
  @CsvSource({
    "use_memory_pool=0, 139.12, 0",
    "use_memory_pool=1, 139.10, 0",
    "max_fastmode_procs=10, 99.88, 37",
    "max_fastmode_procs=-1 large_recv_buf_size=65536, 95.06, 0",
    "max_fastmode_procs=0 memory_saving_method=2 shared_recv_buf_size=3000000, 93.18, 47",
    "max_fastmode_procs=0 medium_recv_buf_size=65536, 92.12, 47",
    "memory_limit=100, 99.88, 37",
    "memory_limit=100 memory_limit_peers=1, 139.12, 0",
    "memory_limit=100 max_fastmode_procs=48, 99.77, 0",
    "memory_limit=100 max_fastmode_procs=48 large_recv_buf_size=1048576 medium_recv_buf_size=2048,"
        + " 99.88, 37"
  })
  void theParametersSetTheMemoryAndTheFastPeers(String settings, double mebibytes, int leftSaving) {
    Scenario job = JOB;
    for (String setting : settings.split(" ", -1)) {
      job = job.mca("common_tofu_" + setting.replaceAll("=.*", ""), setting.replaceAll(".*=", ""));
    }
    Result result = Runs.completed(job, FAN);
    assertThat(Runs.statistic(result, 0, "Estimated_Memory_Size"))
        .isCloseTo(mebibytes, within(0.02));
    assertThat(
            result
                .toString()
                .contains("sends to " + (leftSaving == 0 ? "" : leftSaving + " busy peers")))
        .isEqualTo(leftSaving > 0);
    assertThat(result.toString().contains("passed its common_tofu_memory_limit"))
        .isEqualTo(settings.contains("limit_peers"));
  }

  @Test
  void aNodeThatRunsOutSaysWhoHeldWhat() {
    Scenario job = Scenario.onNodes("2").ranksPerNode(4);
    assertThat(
            Runs.ending(
                Outcome.OUT_OF_MEMORY,
                job,
                mpi -> mpi.holdMemory(mpi.world().rank() == 5 ? 40L << 30 : 1 << 30)))
        .contains(
            "ran out of memory",
            "PJM CODE 12",
            "rank 5: application 40960.0 MiB, MPI library 89.0 MiB");
    assertThat(
            Runs.ending(
                Outcome.OUT_OF_MEMORY,
                job.mca("btl_tofu_eager_limit", "500k").mca("common_tofu_fastmode_threshold", "0"),
                mpi -> {
                  for (int i = 0; i < 62_000 && mpi.world().rank() == 7; i++) {
                    mpi.world().send(Buffer.ofSize(500_000), 0, 0);
                  }
                  mpi.world().barrier();
                }))
        .containsPattern("rank 0: .* unexpected messages \\d{5}")
        .contains("Post the receives earlier");
  }

  @Test
  void aParameterIsCheckedByNameAndByRange() {
    assertThat(JOB.mca("common_tofu_fastmode_treshold", "3").run(_ -> {}).toString())
        .contains("The nearest that is: common_tofu_fastmode_threshold");
    assertThat(Runs.ending(Outcome.REFUSED, JOB.mca("opal_progress_thread_mode", "4"), _ -> {}))
        .contains("from 0 to 3");
  }

  @Test
  void theStatisticsHaveTheRealLayout() {
    String text =
        Runs.completed(
                Scenario.onNodes("2x3x2:torus").ranksPerNode(4).mca("mpi_print_stats", "1"), FAN)
            .errorOutput(0);
    assertThat(text)
        .startsWith(
            "\n"
                + "=".repeat(67)
                + "\n/****************** MPI Statistical Information ******************/\n")
        .contains(
            "\n" + " ".repeat(30) + "MAX" + " ".repeat(14) + "MIN" + " ".repeat(14) + "AVE\n",
            "\nIn_Node                        36 [   0]         0 [   1]       0.8\n",
            "\n(1,0,0)                   4,5,6,7\n");
    assertThat(text.lines().filter(line -> line.startsWith("--")))
        .allMatch(line -> line.length() == 67)
        .map(line -> line.replaceAll("^-+ | -+$", ""))
        .containsExactly(
            "MPI Information",
            "MPI Memory Usage (MiB)",
            "Per-peer Communication Count",
            "Per-peer Transmission Size (MiB)",
            "Per-protocol Communication Count",
            "Barrier Communication Count",
            "Tofu Barrier Collective Communication Count",
            "6D-Tofu-specific Collective Communication Count",
            "Tofu-specific Collective Communication Count",
            "Non-Tofu-specific Collective Communication Count",
            "Collective Communication Information",
            "Process Mapping");
  }

  @Test
  void sectionsAddUpUntilClearedOnTheChosenRanks() {
    Result result =
        Runs.completed(
            JOB.mca("mpi_print_stats", "4").mca("mpi_print_stats_ranks", "1,4"),
            mpi -> {
              for (int section = 0; section < 3; section++) {
                if (section == 2) {
                  mpi.fujitsu().collectionClear();
                }
                mpi.world().barrier();
                mpi.fujitsu().collectionStart();
                mpi.world().barrier();
                mpi.compute(0.25);
                mpi.fujitsu().collectionStop();
                mpi.fujitsu().collectionPrint("step");
              }
            });
    assertThat(result.errorOutput(0) + result.errorOutput(2)).isEmpty();
    assertThat(result.errorOutput(4).replaceAll(" +", " "))
        .containsOnlyOnce("MPI Information")
        .containsOnlyOnce("Estimated_Memory_Size")
        .containsSubsequence(
            "1 (step)",
            "Time(Sec) 0.25",
            "Tofu 1",
            "2 (step)",
            "Time(Sec) 0.50",
            "Tofu 2",
            "3 (step)",
            "Time(Sec) 0.25",
            "Tofu 1");
  }
}
