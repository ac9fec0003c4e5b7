package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.PersistentRequest;
import org.fujizuka.mpi.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Long queues match, and long arrays complete, as short ones do. */
class ManyRequestsTest {
  private static final Scenario PAIR = Scenario.onNodes("2");
  private static final int COUNT = 600;

  /** Every message goes to the oldest receive that takes it, whichever of the two came first. */
  @ParameterizedTest
  @CsvSource({"1, true", "1, false", "2, true", "2, false"})
  void wildcardsKeepTheirOrderInALongQueue(long seed, boolean receivesFirst) {
    Random random = new Random(seed);
    int[] sent = random.ints(COUNT, 0, 100).toArray();
    int[] asked = random.ints(COUNT, 0, 110).map(tag -> tag < 100 ? tag : Comm.ANY_TAG).toArray();
    int[] expected = new int[COUNT];
    Arrays.fill(expected, -1);
    for (int message = 0; message < COUNT; message++) {
      for (int receive = 0; receive < COUNT; receive++) {
        if (expected[receive] < 0
            && (asked[receive] == sent[message] || asked[receive] == Comm.ANY_TAG)) {
          expected[receive] = message;
          break;
        }
      }
    }
    int[] got = new int[COUNT];
    Arrays.fill(got, -1);
    Runs.completed(
        PAIR,
        Runs.pair(
            mpi -> {
              mpi.compute(receivesFirst ? 1 : 0);
              IntStream.range(0, COUNT)
                  .forEach(i -> mpi.world().send(Buffer.of(new int[] {i}), 1, sent[i]));
            },
            mpi -> {
              mpi.compute(receivesFirst ? 0 : 1);
              Request[] all = new Request[COUNT];
              for (int i = 0; i < COUNT; i++) {
                int source = i % 3 == 0 ? Comm.ANY_SOURCE : 0;
                all[i] = mpi.world().irecv(Buffer.of(got).slice(4L * i, 4), source, asked[i]);
              }
              mpi.compute(2);
              mpi.testSome(all);
            }));
    assertThat(got).isEqualTo(expected);
  }

  @Test
  void anArrayMayBeShuffledCutAndSharedBetweenCalls() {
    Runs.completed(
        PAIR,
        Runs.pair(
            mpi -> IntStream.range(0, COUNT).forEach(i -> mpi.world().send(Buffer.ofSize(1), 1, i)),
            mpi -> {
              Random random = new Random(1);
              List<Request> left = new ArrayList<>();
              IntStream.range(0, COUNT)
                  .forEach(i -> left.add(mpi.world().irecv(Buffer.ofSize(1), 0, i)));
              List<Integer> tags = new ArrayList<>();
              while (!left.isEmpty()) {
                Collections.shuffle(left, random);
                List<Request> some = new ArrayList<>(left.subList(0, 1 + left.size() / 2));
                some.add(some.getFirst());
                Request done = some.get(mpi.awaitAny(some.toArray(Request[]::new)));
                left.remove(done);
                tags.add(done.await().tag());
              }
              assertThat(tags).hasSize(COUNT).doesNotHaveDuplicates();
            }));
  }

  @Test
  void aPersistentRequestIsSeenAgainAfterEachStart() {
    Runs.completed(
        PAIR,
        Runs.pair(
            mpi -> IntStream.of(1, 1, 0).forEach(tag -> mpi.world().send(Buffer.ofSize(1), 1, tag)),
            mpi -> {
              PersistentRequest[] both = {
                mpi.world().recvInit(Buffer.ofSize(1), 0, 0),
                mpi.world().recvInit(Buffer.ofSize(1), 0, 1)
              };
              for (int place : new int[] {1, 1, 0}) {
                assertThat(mpi.awaitAny(both)).isEqualTo(-1);
                both[place].start();
                assertThat(mpi.awaitAny(both)).isEqualTo(place);
              }
            }));
  }
}
