package org.fujizuka.runtime.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fujizuka.runtime.job.PlannedJob.ps;

import java.util.Optional;
import org.fujizuka.runtime.hosts.HostFailure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class RetryTest {
  private final FakeHosts hosts = new FakeHosts();

  /** Its launches run from 0 s to 10 s and from 4 s to 14 s. */
  private final PlannedJob job =
      new PlannedJob(
          "node=1",
          script -> {
            script.launch();
            script.after(ps(4), script::launch);
            script.finishAfter(ps(40));
          });

  private void runWithLossAt(long seconds) {
    hosts.lossPs = ps(seconds);
    PlannedJob.runAll(hosts, Optional.empty(), job);
  }

  @Test
  void launchesAreRepeatedAtTheirOwnTimesWithTheirOutputEmptied() {
    runWithLossAt(7);

    assertThat(String.join(", ", hosts.log))
        .isEqualTo(
            "begin, add 0 at 0, halt at 4, add 1 at 4, recover, begin, add 0 at 0, halt at 4, add 1"
                + " at 4, halt at 10, remove 0, halt at 14, remove 1");
    assertThat(job.launchEndsPs).containsExactly(FakeHosts.LAUNCH_PS, ps(4) + FakeHosts.LAUNCH_PS);
    assertThat(job.discards).isEqualTo(2);
  }

  @Test
  void nothingIsRepeatedOnceAnOverlappingLaunchHasEnded() {
    assertThatThrownBy(() -> runWithLossAt(12))
        .isInstanceOf(HostFailure.class)
        .hasMessageContainingAll("a worker died", "cannot start again");
    assertThat(hosts.log).doesNotContain("recover");
  }

  @Test
  void theWorkersThatRemainMustHoldTheLaunches() {
    hosts.heapAfterLossBytes = 1 << 20;
    assertThatThrownBy(() -> runWithLossAt(7))
        .isInstanceOf(HostFailure.class)
        .hasMessageStartingWith("too few workers remain: 2 ranks need");
  }
}
