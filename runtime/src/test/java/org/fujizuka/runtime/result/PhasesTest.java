package org.fujizuka.runtime.result;

import static org.assertj.core.api.Assertions.assertThat;

import org.fujizuka.config.units.Picos;
import org.junit.jupiter.api.Test;

class PhasesTest {
  private static final long SECOND = Picos.PER_SECOND;
  private final Phases phases = new Phases();

  @Test
  void launchesThatOverlapCountByTheirRanks() {
    // One rank computes from 0 to 4 s. Three are in MPI from 2 to 6 s.
    phases.add(0, 4 * SECOND, 1, new TimeShares(0, 4, 0, 0, 0));
    phases.add(2 * SECOND, 6 * SECOND, 3, new TimeShares(0, 0, 12, 0, 0));
    assertThat(phases.shares(0, 7 * SECOND))
        .isEqualTo(new TimeShares(0, 2 + 2 / 4.0, 2 * 3 / 4.0 + 2, 0, 1));
  }

  @Test
  void aTransferCountsOnlyWhileNoRankRuns() {
    phases.addTransfer(10 * SECOND, 13 * SECOND);
    phases.addStartUp(11 * SECOND, 15 * SECOND, 8);
    assertThat(phases.shares(10 * SECOND, 5 * SECOND)).isEqualTo(new TimeShares(4, 0, 0, 1, 0));
  }

  @Test
  void whatWasPlannedBeyondTheJobsEndIsCutOff() {
    phases.addStartUp(SECOND, 9 * SECOND, 8);
    assertThat(phases.shares(0, 3 * SECOND)).isEqualTo(new TimeShares(2, 0, 0, 0, 1));
  }
}
