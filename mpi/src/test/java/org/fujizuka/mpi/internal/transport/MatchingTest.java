package org.fujizuka.mpi.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fujizuka.mpi.internal.library.TestLaunch.FLIGHT_PS;
import static org.fujizuka.mpi.internal.library.TestLaunch.computeUntil;
import static org.fujizuka.mpi.internal.library.TestLaunch.elapsedPs;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.fujizuka.config.Machine;
import org.fujizuka.config.mpi.MpiCosts;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.PersistentRequest;
import org.fujizuka.mpi.internal.library.TestLaunch;
import org.fujizuka.protocol.PeerMessage;
import org.junit.jupiter.api.Test;

/** Which receive gets which message, as a program sees it. */
class MatchingTest {
  private static final MpiCosts COSTS = Machine.standard().mpi();

  private static void send(Comm comm, int value, int to, int tag) {
    comm.send(Buffer.of(new int[] {value}), to, tag);
  }

  private static int receive(Comm comm, int from, int tag) {
    int[] value = new int[1];
    comm.recv(Buffer.of(value), from, tag);
    return value[0];
  }

  @Test
  void aMessageThatOvertakesOnTheNetworkIsStillReceivedSecond() {
    TestLaunch launch =
        new TestLaunch(2)
            .delaying(
                message ->
                    message instanceof PeerMessage.Eager eager && eager.tag() == 1
                        ? 20 * FLIGHT_PS
                        : 0);
    long[] digits =
        launch.run(
            mpi -> {
              if (mpi.world().rank() == 0) {
                send(mpi.world(), 1, 1, 1);
                send(mpi.world(), 2, 1, 2);
                return 0;
              }
              return 10L * receive(mpi.world(), 0, Comm.ANY_TAG)
                  + receive(mpi.world(), 0, Comm.ANY_TAG);
            });
    assertThat(digits[1]).isEqualTo(12);
  }

  @Test
  void aTagOrACommunicatorPicksALaterMessageFirst() {
    long[] digits =
        new TestLaunch(2)
            .run(
                mpi -> {
                  Comm world = mpi.world();
                  Comm copy = world.dup();
                  if (world.rank() == 0) {
                    send(world, 1, 1, 7);
                    send(world, 2, 1, 8);
                    send(copy, 3, 1, 7);
                    return 0;
                  }
                  return 100L * receive(copy, 0, 7)
                      + 10L * receive(world, 0, 8)
                      + receive(world, 0, 7);
                });
    assertThat(digits[1]).isEqualTo(321);
  }

  @Test
  void anySourceTakesTheMessagesInTheOrderOfTheirArrival() {
    long[] digits =
        new TestLaunch(3)
            .run(
                mpi -> {
                  Comm world = mpi.world();
                  if (world.rank() == 0) {
                    return 10L * receive(world, Comm.ANY_SOURCE, 0)
                        + receive(world, Comm.ANY_SOURCE, 0);
                  }
                  computeUntil(world.rank() == 1 ? 50 * FLIGHT_PS : 0);
                  send(world, world.rank(), 0, 0);
                  return 0;
                });
    assertThat(digits[0]).isEqualTo(21);
  }

  @Test
  void theOlderOfTwoPostedReceivesWinsEvenIfItIsAWildcard() {
    int[] wildcard = new int[1];
    int[] exact = new int[1];
    new TestLaunch(2)
        .run(
            mpi -> {
              Comm world = mpi.world();
              if (world.rank() == 0) {
                computeUntil(0);
                send(world, 1, 1, 5);
                send(world, 2, 1, 5);
              } else {
                mpi.awaitAll(
                    world.irecv(Buffer.of(wildcard), Comm.ANY_SOURCE, Comm.ANY_TAG),
                    world.irecv(Buffer.of(exact), 0, 5));
              }
              return 0;
            });
    assertThat(List.of(wildcard[0], exact[0])).containsExactly(1, 2);
  }

  @Test
  void postingAReceiveTakesAFixedTimeAndSearchingPastOthersTakesNone() {
    int others = 200;
    long[] postingPs = new long[1];
    long[] ends =
        new TestLaunch(2)
            .run(
                mpi -> {
                  Comm world = mpi.world();
                  if (world.rank() == 0) {
                    computeUntil(0);
                    send(world, 1, 1, others);
                    return 0;
                  }
                  long before = elapsedPs();
                  IntStream.range(0, others)
                      .forEach(tag -> world.irecv(Buffer.ofSize(4), 0, tag).free());
                  postingPs[0] = elapsedPs() - before;
                  receive(world, 0, others);
                  return elapsedPs();
                });
    assertThat(postingPs[0]).isEqualTo(others * COSTS.postReceivePs());
    assertThat(ends[1])
        .isEqualTo(COSTS.memorySavingPs() + COSTS.sendPs() + FLIGHT_PS + COSTS.receivePs());
  }

  @Test
  void aPersistentReceiveThatWasCancelledCanReceiveAgain() {
    List<Boolean> cancelled = new ArrayList<>();
    new TestLaunch(2)
        .run(
            mpi -> {
              if (mpi.world().rank() == 0) {
                computeUntil(0);
                send(mpi.world(), 1, 1, 0);
                return 0;
              }
              PersistentRequest request = mpi.world().recvInit(Buffer.ofSize(4), 0, 0);
              request.start();
              request.cancel();
              cancelled.add(request.await().isCancelled());
              request.start();
              cancelled.add(request.await().isCancelled());
              return 0;
            });
    assertThat(cancelled).containsExactly(true, false);
  }
}
