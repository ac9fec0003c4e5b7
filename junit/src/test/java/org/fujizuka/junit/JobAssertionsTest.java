package org.fujizuka.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fujizuka.junit.JobAssertions.assertThatJob;

import java.time.Duration;
import java.util.List;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.mpi.Buffer;
import org.junit.jupiter.api.Test;

class JobAssertionsTest {
  private static final Scenario TWO = Scenario.onNodes("2");
  private static final long GIB = 1L << 30;

  @Test
  void aSoundJobMeetsLimitsJustAboveItsNeedsAndNoneBelow() {
    JobAssertions job =
        assertThatJob(
            TWO.submit(
                mpi -> {
                  mpi.holdMemory(GIB);
                  mpi.compute(2);
                }));
    job.completes()
        .fits()
        .fitsIn(2 * GIB)
        .doesNotHang()
        .takesLessThan(Duration.ofMillis(2_500))
        .hasNoWarnings();
    assertThatThrownBy(() -> job.fitsIn(GIB))
        .hasMessageContaining("fit in 1024.0 MiB a node, and its peak is 1");
    assertThatThrownBy(() -> job.takesLessThan(Duration.ofSeconds(2)))
        .hasMessageContainingAll("take less than 2.0", "COMPLETED after 2.");
  }

  @Test
  void aFailureQuotesTheCause() {
    assertThatThrownBy(assertThatJob(TWO.run(mpi -> mpi.holdMemory(40 * GIB)))::fits)
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("OUT_OF_MEMORY");
    assertThatThrownBy(
            assertThatJob(
                    TWO.run(mpi -> mpi.world().recv(Buffer.ofSize(8), 1 - mpi.world().rank(), 0)))
                ::doesNotHang)
        .hasMessageContainingAll("DEADLOCK", "MPI_Recv");
    assertThatThrownBy(assertThatJob(TWO.mca("no_such_parameter", "1").run(_ -> {}))::hasNoWarnings)
        .hasMessageContaining("no_such_parameter");
  }

  @Test
  void aJobThatNeverRanMeetsNothing() {
    JobAssertions refused = assertThatJob(Scenario.onNodes("999999").run(_ -> {}));
    assertThat(
            List.<Runnable>of(
                refused::completes,
                refused::fits,
                () -> refused.fitsIn(GIB),
                refused::doesNotHang,
                () -> refused.takesLessThan(Duration.ofDays(1))))
        .allSatisfy(check -> assertThatThrownBy(check::run).hasMessageContaining("REFUSED"));
  }
}
