package org.fujizuka.runtime.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fujizuka.runtime.job.PlannedJob.ps;

import org.fujizuka.runtime.result.Termination;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SchedulerTest {
  /** No two of these fit the machine together. */
  private static final String OVER_HALF = "rscgrp=large,node=26x69x48:strict,elapse=";

  private static PlannedJob taking(long seconds, String resources) {
    return new PlannedJob(resources, script -> script.finishAfter(ps(seconds)));
  }

  @Test
  void jobsThatFitTogetherStartTogether() {
    PlannedJob first = taking(50, "node=12");
    PlannedJob second = taking(20, "node=12");
    PlannedJob.runAll(first, second);

    assertThat(second.run().waitedPs()).isZero();
    assertThat(second.run().elapsedPs()).isEqualTo(ps(20));
    assertThat(first.run().elapsedPs()).isEqualTo(ps(50));
  }

  @Test
  void aJobStartsWhenTheOneBeforeItEndsAndItsLimitCountsFromThen() {
    PlannedJob first = taking(50, OVER_HALF + "600");
    PlannedJob second = taking(55, OVER_HALF + "60");
    PlannedJob.runAll(first, second);

    assertThat(second.reasons).containsOnly("INSUFF NODE");
    assertThat(second.run().waitedPs()).isEqualTo(ps(50));
    assertThat(second.termination()).isEqualTo(Termination.COMPLETED);
  }

  @Test
  void aJobPastTheLeastTimeOfItsRangeGivesWay() {
    PlannedJob first = taking(500, OVER_HALF + "100-600");
    PlannedJob second = taking(10, OVER_HALF + "60");
    PlannedJob.runAll(first, second);

    assertThat(first.termination().message()).contains("after 100 s", "PJM CODE 18");
    assertThat(first.run().elapsedPs()).isEqualTo(ps(100));
    assertThat(second.run().waitedPs()).isEqualTo(ps(100) + 1);
  }

  @Test
  void aJobThatWillNotWaitLongEnoughIsAbandoned() {
    PlannedJob impatient = taking(10, OVER_HALF + "60");
    impatient.patiencePs = ps(49);
    PlannedJob patient = taking(10, OVER_HALF + "60");
    patient.patiencePs = ps(51);
    PlannedJob.runAll(taking(50, OVER_HALF + "600"), impatient, patient);

    assertThat(impatient.abandoned).contains("wait-time");
    assertThat(patient.run().waitedPs()).isEqualTo(ps(50));
  }
}
