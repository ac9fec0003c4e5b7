package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fujizuka.cluster.Runs.completed;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Request;

/** Random messages of every protocol, with real contents, wildcards, polling and computation. */
class RandomTrafficTest {
  private record Planned(int from, int to, int tag, int words) {}

  private static List<Planned> plan(long seed, int ranks, int messages) {
    Random random = new Random(seed);
    int[] words = {1, 1, 100, 600, 3000, 9000, 40_000};
    // A few busy ranks give long queues, and pairs that turn fast.
    return Stream.generate(
            () ->
                new Planned(
                    random.nextInt(random.nextBoolean() ? 3 : ranks),
                    random.nextInt(random.nextBoolean() ? 3 : ranks),
                    random.nextInt(3),
                    words[random.nextInt(words.length)]))
        .limit(messages)
        .toList();
  }

  /** Each rank prints the numbers of the messages that it got, in the order of its receives. */
  private static Program exchange(long seed, List<Planned> plan) {
    return mpi -> {
      Comm world = mpi.world();
      Random random = new Random(seed + world.rank());
      // One kind of wildcard a rank, since a mixture could take another receive's only message.
      boolean anySource = random.nextBoolean();
      boolean anyTag = random.nextBoolean();
      List<Request> requests = new ArrayList<>();
      List<int[]> boxes = new ArrayList<>();
      for (int number = 0; number < plan.size(); number++) {
        Planned message = plan.get(number);
        if (message.from() == world.rank()) {
          int[] data = new int[message.words()];
          Arrays.fill(data, number + 1);
          requests.add(world.isend(Buffer.of(data), message.to(), message.tag()));
        }
        if (message.to() == world.rank()) {
          mpi.compute(random.nextInt(3) * 1e-6);
          boxes.add(new int[40_000]);
          requests.add(
              world.irecv(
                  Buffer.of(boxes.getLast()),
                  anySource ? Comm.ANY_SOURCE : message.from(),
                  anyTag ? Comm.ANY_TAG : message.tag()));
          requests.getLast().test();
        }
      }
      mpi.awaitAll(requests.toArray(Request[]::new));
      for (int[] box : boxes) {
        int[] expected = new int[box.length];
        Arrays.fill(expected, 0, plan.get(box[0] - 1).words(), box[0]);
        assertThat(Arrays.mismatch(box, expected)).as("the first wrong word").isEqualTo(-1);
        System.out.println((box[0] - 1) + (anyTag ? " any" : " " + plan.get(box[0] - 1).tag()));
      }
    };
  }

  @Property(seed = "1", tries = 12)
  void everyMessageIsReceivedOnceAndInOrder(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 3) int perNode) {
    int ranks = 12 * perNode;
    List<Planned> plan = plan(seed, ranks, 600);
    Result result =
        completed(Scenario.onNodes("12:torus").ranksPerNode(perNode), exchange(seed, plan));

    List<Integer> received = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      Map<String, Integer> latest = new HashMap<>();
      for (String line : result.output(rank).lines().toList()) {
        String[] fields = line.split(" ", 2);
        int number = Integer.parseInt(fields[0]);
        assertThat(plan.get(number).to()).isEqualTo(rank);
        String stream = plan.get(number).from() + " " + fields[1];
        assertThat(number).isGreaterThan(latest.getOrDefault(stream, -1));
        latest.put(stream, number);
        received.add(number);
      }
    }
    assertThat(received.stream().sorted())
        .isEqualTo(IntStream.range(0, plan.size()).boxed().toList());
  }

  @Property(seed = "2", tries = 2)
  void theResultIsTheSameOnAnyPartitionsAndThreads(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 2) int perNode) {
    // 64 units, so that 64 partitions are really made.
    Scenario scenario = Scenario.onNodes("8x12x8").ranksPerNode(perNode);
    Program program = exchange(seed, plan(seed, 768 * perNode, 500));
    Set<List<Object>> results = new HashSet<>();
    for (int partitions : List.of(1, 2, 7, 64)) {
      for (int threads : List.of(1, 2)) {
        Result result = completed(scenario.partitions(partitions).threads(threads), program);
        results.add(
            List.of(
                result.digest(),
                result.seconds(),
                result.events(),
                result.messages(),
                result.output(0)));
      }
    }

    assertThat(results).hasSize(1);
    assertThat(completed(scenario, exchange(seed + 1, plan(seed, 768 * perNode, 500))).digest())
        .isNotEqualTo(results.iterator().next().getFirst());
  }
}
