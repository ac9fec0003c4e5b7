package org.fujizuka.tools.report.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import org.fujizuka.cluster.Program;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.OpenFile;
import org.fujizuka.protocol.recording.Leg;
import org.fujizuka.protocol.recording.WaitCause;
import org.fujizuka.runtime.result.LaunchPath;
import org.fujizuka.runtime.result.LaunchProfile;
import org.junit.jupiter.api.Test;

/** The critical path, the split of waiting and the gains, in jobs whose answers are known. */
class WaitsAndGainsTest {
  private static final Scenario FOUR = Scenario.onNodes("2x2x1:torus");
  private static final Buffer LONG = Buffer.ofSize(63_000_000);

  private static LaunchProfile launch(Scenario scenario, Program program) {
    LaunchProfile launch =
        ReportedJob.of(scenario.recorded().run(program), "").launches().getFirst();
    assertThat(launch.path().seconds(Leg.Kind.values()))
        .as("the path is as long as the launch")
        .isCloseTo(launch.seconds(), withinPercentage(0.1));
    assertThat(Arrays.stream(WaitCause.values()).mapToDouble(launch.path()::waiting).sum())
        .as("each wait has a cause")
        .isCloseTo(launch.mean().waiting(), withinPercentage(0.1));
    return launch;
  }

  @Test
  void thePathFollowsAChainOfLateSenders() {
    LaunchPath path =
        launch(
                FOUR,
                mpi -> {
                  int rank = mpi.world().rank();
                  if (rank > 0) {
                    mpi.world().recv(Buffer.ofSize(8), rank - 1, 0);
                  }
                  mpi.compute(rank + 1);
                  if (rank < 3) {
                    mpi.world().send(Buffer.ofSize(8), rank + 1, 0);
                  }
                })
            .path();
    assertThat(path.parts().subList(0, 4))
        .extracting(LaunchPath.Part::rank)
        .containsExactly(3, 2, 1, 0);
    assertThat(path.waiting(WaitCause.LATE_SENDER)).isCloseTo((0 + 1 + 3 + 6) / 4.0, within(1e-3));
    assertThat(path.gains().idealNetwork()).isLessThan(1e-3);
    assertThat(path.gains().perfectBalance()).isCloseTo(10 - 2.5, within(1e-3));
  }

  @Test
  void ranksThatTakeTurnsToBeLateAreImbalancedThoughTheirSumsAreEqual() {
    LaunchPath path =
        launch(
                FOUR,
                mpi -> {
                  for (int step = 0; step < 4; step++) {
                    mpi.compute(mpi.world().rank() == step ? 5 : 1);
                    mpi.world().barrier();
                  }
                })
            .path();
    assertThat(path.waiting(WaitCause.IMBALANCE)).isCloseTo(3 * 4, within(1e-3));
    assertThat(path.gains().perfectBalance()).isCloseTo(20 - 8, within(1e-3));
  }

  @Test
  void aLongSendThatWaitsForItsReceiveWaitsForTheProtocol() {
    LaunchPath path =
        launch(
                FOUR,
                mpi -> {
                  if (mpi.world().rank() == 0) {
                    mpi.world().send(Buffer.ofSize(1 << 20), 1, 0);
                  } else if (mpi.world().rank() == 1) {
                    mpi.compute(2);
                    mpi.world().recv(Buffer.ofSize(1 << 20), 0, 0);
                  }
                })
            .path();
    assertThat(path.waiting(WaitCause.PROTOCOL)).isCloseTo(2 / 4.0, within(1e-3));
  }

  private static Program pairs(int count) {
    return mpi -> {
      int rank = mpi.world().rank();
      if (rank < count) {
        mpi.world().send(LONG, rank + 4, 0);
      } else if (rank >= 4 && rank < 4 + count) {
        mpi.world().recv(LONG, rank - 4, 0);
      }
    };
  }

  @Test
  void contentionIsWhatOtherTrafficAddsToTheTimeOnIdleLinks() {
    Scenario twoNodes = Scenario.onNodes("2:torus").ranksPerNode(4);
    LaunchProfile alone = launch(twoNodes, pairs(1));
    LaunchProfile together = launch(twoNodes, pairs(4));
    assertThat(alone.path().seconds(Leg.Kind.CONTENTION)).isLessThan(0.01 * alone.seconds());
    assertThat(together.seconds()).isGreaterThan(3 * alone.seconds());
    assertThat(together.path().seconds(Leg.Kind.CONTENTION))
        .isCloseTo(together.seconds() - alone.seconds(), withinPercentage(2));
  }

  /** Rank 0's file and rank 1's computation hide each other in part. */
  private static Program work(boolean talks, boolean writes) {
    return mpi -> {
      for (int step = 0; step < 3; step++) {
        mpi.compute(mpi.world().rank() == 1 ? 0.1 : 0.01);
        if (writes && mpi.world().rank() == 0) {
          try (OpenFile file = mpi.storage().create("data")) {
            file.write(Buffer.ofSize(100 << 20));
          }
        }
        mpi.world()
            .allreduce(
                Buffer.ofSize(talks ? 80_000_000 : 8, Datatype.DOUBLE),
                Buffer.ofSize(talks ? 80_000_000 : 8, Datatype.DOUBLE),
                Op.SUM);
      }
    };
  }

  @Test
  void aGainIsWhatARunWithoutThatWorkSaves() {
    LaunchProfile whole = launch(FOUR, work(true, true));
    LaunchProfile quiet = launch(FOUR, work(false, true));
    assertThat(quiet.path().gains().freeIo())
        .isCloseTo(
            quiet.seconds() - launch(FOUR, work(false, false)).seconds(), withinPercentage(0.1));
    // Ranks that arrive at other times meet other contention, which the estimate cannot know.
    assertThat(whole.path().gains().freeIo())
        .isCloseTo(
            whole.seconds() - launch(FOUR, work(true, false)).seconds(), withinPercentage(12));
    assertThat(whole.path().gains().idealNetwork())
        .isCloseTo(whole.seconds() - quiet.seconds(), withinPercentage(2));
  }
}
