package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.mpi.Buffer;
import org.junit.jupiter.api.Test;

class ExchangeTest {
  private static Outcome sendFirst(long bytes) {
    return Scenario.onNodes("2x3x2:torus")
        .run(
            mpi -> {
              int partner = mpi.world().rank() ^ 1;
              mpi.world().send(Buffer.ofSize(bytes), partner, 0);
              mpi.world().recv(Buffer.ofSize(bytes), partner, 0);
            })
        .outcome();
  }

  @Test
  void sendingFirstIsSafeOnlyWhileTheMessageIsSmall() {
    assertEquals(Outcome.COMPLETED, sendFirst(1_000));
    assertEquals(Outcome.DEADLOCK, sendFirst(100_000));
  }
}
