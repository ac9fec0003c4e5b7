package org.fujizuka.mpi.internal.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.fujizuka.mpi.internal.library.TestLaunch.FLIGHT_PS;
import static org.fujizuka.mpi.internal.library.TestLaunch.computeUntil;
import static org.fujizuka.mpi.internal.library.TestLaunch.elapsedPs;

import java.util.stream.IntStream;
import org.fujizuka.config.Machine;
import org.fujizuka.config.mpi.MpiCosts;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.Window;
import org.fujizuka.mpi.internal.library.TestLaunch;
import org.fujizuka.protocol.result.Notice;
import org.junit.jupiter.api.Test;

/** When a rank answers its peers, and what its waits cost. */
class ProgressTest {
  private static final MpiCosts COSTS = Machine.standard().mpi();
  private static final long STEP_PS = COSTS.sendPs() + FLIGHT_PS + COSTS.receivePs();
  private static final long COMPUTE_PS = 500_000_000;

  /** Rank 1 posts a large receive and computes. Returns when its wait ends. */
  private static long overlap(TestLaunch launch) {
    return launch
        .run(
            mpi -> {
              if (mpi.world().rank() == 0) {
                computeUntil(0);
                mpi.world().send(Buffer.ofSize(100_000), 1, 0);
              } else {
                Request receive = mpi.world().irecv(Buffer.ofSize(100_000), 0, 0);
                computeUntil(COMPUTE_PS);
                receive.await();
              }
              return elapsedPs();
            })[1];
  }

  @Test
  void aRendezvousStallsWhileItsReceiverComputes() {
    TestLaunch launch = new TestLaunch(2);
    long restPs =
        COSTS.receivePs()
            + COSTS.registerPs()
            + 2 * STEP_PS
            + COSTS.sendPs()
            + COSTS.afterComputePs();

    assertThat(overlap(launch)).isEqualTo(COMPUTE_PS + restPs).isEqualTo(505_480_000);
    assertThat(launch.notices).containsKey(Notice.Kind.STALLED_RENDEZVOUS);
  }

  @Test
  void theAssistantCoreHidesItBehindTheComputation() {
    TestLaunch launch = new TestLaunch(2).mca("opal_progress_thread_mode", 3);

    assertThat(overlap(launch)).isEqualTo(COMPUTE_PS + COSTS.afterComputePs());
    assertThat(launch.notices).isEmpty();
  }

  @Test
  void failedProbesTakeOnePollEachAndThenMore() {
    int plain = COSTS.polling().plainPolls();
    long[] spent =
        new TestLaunch(1)
            .run(
                mpi -> {
                  long before = elapsedPs();
                  IntStream.range(0, 2 * plain + 1).forEach(_ -> mpi.world().iprobe(0, 0));
                  return elapsedPs() - before;
                });
    assertThat(spent[0]).isEqualTo((plain + 2L * plain + 3) * COSTS.pollPs());
  }

  private static int pollsUntilAHang(int ranks, boolean readsClock) {
    Polling polling = new Polling(COSTS.polling(), ranks);
    int polls = 0;
    for (; !polling.looksEndless(); polls++) {
      if (readsClock) {
        polling.readClock();
      }
      polling.fail(COSTS.pollPs());
    }
    return polls;
  }

  @Test
  void pollsWithNothingBetweenThemSoonLookLikeAHang() {
    assertThat(pollsUntilAHang(4, false)).isEqualTo(COSTS.polling().hangPollsWithoutWork());
  }

  @Test
  void withWorkBetweenThemARankGetsItsShareOfTheJobsPollsOrTheMinimum() {
    assertThat(pollsUntilAHang(4, true)).isEqualTo(COSTS.polling().hangPollsOfJob() / 4);
    assertThat(pollsUntilAHang(600_000, true)).isEqualTo(COSTS.polling().hangPollsOfRank());
  }

  @Test
  void aOneSidedPutIsServedInTheTargetsNextCall() {
    long[] ends =
        new TestLaunch(2)
            .run(
                mpi -> {
                  Window window = mpi.world().createWindow(Buffer.ofSize(8));
                  window.fence();
                  if (mpi.world().rank() == 0) {
                    computeUntil(0);
                    window.put(Buffer.ofSize(8), 1, 0);
                    window.flush(1);
                  } else {
                    computeUntil(COMPUTE_PS);
                  }
                  long end = elapsedPs();
                  window.free();
                  return end;
                });
    // The target first sends its part of the next collective, so its answer may come a little
    // later.
    assertThat(ends[0])
        .isBetween(COMPUTE_PS + COSTS.receivePs() + STEP_PS, COMPUTE_PS + 3 * STEP_PS);
  }

  @Test
  void aComputationTakesTheLongerOfItsFlopsAndItsMemoryTraffic() {
    long[] flopsPs = new long[1];
    long[] bothPs =
        new TestLaunch(Machine.standard(), "1", 4)
            .run(
                mpi -> {
                  computeUntil(0);
                  mpi.compute(1e9, 0);
                  long first = elapsedPs();
                  flopsPs[0] = first;
                  mpi.compute(1e9, 1e9);
                  return elapsedPs() - first;
                });
    assertThat(flopsPs[0] / 1e12).isCloseTo(4 * 1e9 / (48 * 32 * 2.2e9 * 0.5), within(1e-11));
    assertThat(bothPs[0] / 1e12).isCloseTo(4 * 1e9 / 1024e9, within(1e-11));
  }
}
