package org.fujizuka.mpi.internal.acp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fujizuka.mpi.internal.library.TestLaunch.FLIGHT_PS;
import static org.fujizuka.mpi.internal.library.TestLaunch.computeUntil;
import static org.fujizuka.mpi.internal.library.TestLaunch.elapsedPs;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.fujizuka.config.Machine;
import org.fujizuka.config.mpi.AcpCosts;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.acp.Acp;
import org.fujizuka.mpi.acp.AcpCollective;
import org.fujizuka.mpi.acp.CopyList;
import org.fujizuka.mpi.internal.library.TestLaunch;
import org.junit.jupiter.api.Test;

/** The formulas of docs/acp.md. */
class AcpTimesTest {
  private static final Machine FUGAKU = Machine.standard();
  private static final AcpCosts COSTS = FUGAKU.acp();

  /** The time from rank 0's call until the operation is complete. */
  private static long time(Machine machine, ToLongFunction<Acp> operation) {
    long[] end = new long[1];
    new TestLaunch(machine, "3", 3)
        .runMain(
            () -> {
              try (Acp acp = Acp.init()) {
                if (acp.rank() == 0) {
                  computeUntil(0);
                  acp.complete(operation.applyAsLong(acp));
                  end[0] = elapsedPs();
                }
              }
            });
    return end[0];
  }

  private static long copyTime(int to, int from) {
    return time(FUGAKU, acp -> acp.copy(acp.starterGa(to), acp.starterGa(from), 8, Acp.NULL));
  }

  @Test
  void aPutIsAnsweredByTheDestinationsTni() {
    assertThat(copyTime(1, 0))
        .isEqualTo(COSTS.issuePs() + COSTS.threadPs() + 2 * FLIGHT_PS)
        .isEqualTo(2_250_000);
  }

  @Test
  void aGetEndsWithANoticeInsideTheNode() {
    assertThat(copyTime(0, 1))
        .isEqualTo(
            COSTS.issuePs() + 2 * COSTS.threadPs() + 2 * FLIGHT_PS + FUGAKU.mpi().inNodePs());
  }

  @Test
  void aThirdPartyCopyIsACommandAGetAndANotice() {
    assertThat(copyTime(1, 2))
        .isEqualTo(COSTS.issuePs() + 3 * COSTS.threadPs() + 4 * FLIGHT_PS)
        .isEqualTo(4_650_000);
  }

  @Test
  void anAtomicNeedsTheOwnersThreadOnlyWhereTheTniCannotDoIt() {
    ToLongFunction<Acp> add =
        acp -> acp.update8(Acp.Update.ADD, acp.starterGa(0), acp.starterGa(1), 1, Acp.NULL);
    AcpCosts k = Machine.preset("k").acp();

    assertThat(time(FUGAKU, add)).isEqualTo(COSTS.issuePs() + COSTS.threadPs() + 2 * FLIGHT_PS);
    assertThat(time(Machine.preset("k"), add))
        .isEqualTo(k.issuePs() + 2 * k.threadPs() + 2 * FLIGHT_PS);
  }

  @Test
  void aBroadcastsMasterHoldsAnAddressForEachMemberAndAnInstructionForEachCopy() {
    int ranks = 12;
    List<Acp.Memory> held = new ArrayList<>();
    new TestLaunch(ranks)
        .runMain(
            () -> {
              try (Acp acp = Acp.init()) {
                AcpCollective broadcast =
                    acp.create(CopyList.broadcast(0, 8), acp.everyone(), 0, Buffer.ofSize(8));
                broadcast.ready();
                if (acp.rank() == 0) {
                  broadcast.start();
                }
                broadcast.await();
                if (acp.rank() == 0) {
                  held.add(acp.memory());
                }
              }
            });
    assertThat(held.getFirst().basicBytes()).isEqualTo((long) ranks * COSTS.processBytes());
    assertThat(held.getFirst().masterBytes())
        .isEqualTo((long) ranks * COSTS.addressBytes() + (ranks - 1L) * COSTS.instructionBytes());
  }
}
