package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Op;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What MCA parameters do to a job, by Fujitsu's guide. */
class ParametersTest {
  private static final Scenario PAIR = Scenario.onNodes("2:torus");
  private static final Scenario EIGHT = Scenario.onNodes("8");

  /** A limit that is set counts the header of 32 bytes. */
  @ParameterizedTest
  @CsvSource({
    "common_tofu_max_tnis, -1, 1, 38896",
    "btl_tofu_eager_limit, 128k, 1, 131040",
    "btl_tofu_eager_limit, 1, 1, 224",
    "btl_tofu_eager_limit, 4m, 1, 511968",
    "common_tofu_large_recv_buf_size, 64k, 1, 32736",
    "btl_tofu_eager_limit, 128k, 2, 32768"
  })
  void twoSendsDeadlockFromTheEagerLimitOn(String name, String value, int perNode, int limit) {
    Scenario job =
        PAIR.ranksPerNode(perNode).mca("common_tofu_fastmode_threshold", "0").mca(name, value);
    assertThat(Runs.headToHead(job, 1, limit - 1)).isEqualTo(Outcome.COMPLETED);
    assertThat(Runs.headToHead(job, 1, limit)).isEqualTo(Outcome.DEADLOCK);
  }

  @ParameterizedTest
  @CsvSource({"-2", "-1", "0", "7"})
  void aNumberOfTnisOutsideOneToSixMeansAll(String tnis) {
    Scenario job = PAIR.mca("common_tofu_use_multi_path", "1");
    assertThat(Runs.latency(job.mca("common_tofu_max_tnis", tnis), 1, 1 << 22, 1))
        .isEqualTo(Runs.latency(job.mca("common_tofu_max_tnis", "6"), 1, 1 << 22, 1))
        .isLessThan(Runs.latency(job.mca("common_tofu_max_tnis", "1"), 1, 1 << 22, 1));
  }

  @ParameterizedTest
  @CsvSource({"1, true", "2, false", "0, false"})
  void aCallInAProgressSectionIsUndefinedOnlyInModeOne(String mode, boolean undefined) {
    Result result =
        Runs.completed(
            PAIR.mca("opal_progress_thread_mode", mode),
            mpi -> {
              mpi.fujitsu().progressStart();
              mpi.world().barrier();
              mpi.fujitsu().progressStop();
            });
    assertThat(result.toString().contains("undefined")).isEqualTo(undefined);
  }

  @Test
  void aWaitBeyondTheTimeoutFailsTheJob() {
    Program late =
        mpi -> {
          mpi.compute(5 * mpi.world().rank());
          mpi.world().barrier();
        };
    Runs.completed(PAIR.mca("opal_progress_timeout", "6"), late);
    assertThat(Runs.ending(Outcome.FAILED, PAIR.mca("opal_progress_timeout", "4"), late))
        .contains("rank 0 waited in MPI_Barrier for over its opal_progress_timeout of 4 s");
  }

  @Test
  void preconnectingAndTheWorkAreaShowInTheStatistics() {
    Scenario job = EIGHT.mca("mpi_print_stats", "2");
    Result plain = Runs.completed(job, _ -> {});
    Result set =
        Runs.completed(
            job.mca("mpi_preconnect_mpi", "1").mca("coll_tuned_prealloc_size", "106"), _ -> {});
    assertThat(Runs.statistic(plain, 3, "Connection")).isEqualTo(3);
    assertThat(Runs.statistic(set, 3, "Connection")).isEqualTo(7);
    assertThat(Runs.statistic(set, 3, "Estimated_Memory_Size"))
        .isCloseTo(Runs.statistic(plain, 3, "Estimated_Memory_Size") + 100, within(0.1));
  }

  @ParameterizedTest
  @CsvSource({"1, 2, 2", "0, 2, 1", "1, 1, 1"})
  void aDuplicateGetsGatesUnlessThatIsOff(String onDup, String shown, int onGates) {
    Result result =
        Runs.completed(
            EIGHT.mca("coll_tbi_use_on_comm_dup", onDup).mca("coll_select_decision_process", shown),
            mpi -> {
              mpi.world().barrier();
              mpi.world().dup().barrier();
            });
    assertThat(result.errorOutput(0).lines().filter(line -> line.contains("barrier gates")))
        .hasSize(onGates);
  }

  @Test
  void theGatesSkipNanAndPutPlusZeroAboveMinusZero() {
    Result result =
        Runs.completed(
            EIGHT.mca("coll_select_show_decision_process", "1"),
            mpi -> {
              Comm world = mpi.world();
              int rank = world.rank();
              double[] own = {
                rank % 7 == 0 ? Double.NaN : rank, Double.NaN, rank == 3 ? 0.0 : -0.0
              };
              double[] most = new double[3];
              world.allreduce(Buffer.of(own), Buffer.of(most), Op.MAX);
              assertThat(most).containsExactly(new Double[] {6.0, Double.NaN, 0.0});
              float[] least = {(float) own[0], Float.NaN, (float) -own[2]};
              world.allreduce(Buffer.IN_PLACE, Buffer.of(least), Op.MIN);
              assertThat(least).containsExactly(new Float[] {1f, Float.NaN, -0f});
            });
    assertThat(result.errorOutput(0).lines()).hasSize(2).allMatch(line -> line.contains("gates"));
  }
}
