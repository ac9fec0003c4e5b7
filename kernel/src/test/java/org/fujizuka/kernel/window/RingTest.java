package org.fujizuka.kernel.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.pekko.actor.Actor;
import org.fujizuka.kernel.Event;
import org.fujizuka.kernel.Layout;
import org.fujizuka.kernel.Model;
import org.fujizuka.kernel.Timeline;
import org.fujizuka.kernel.pekko.ActorGroup;
import org.fujizuka.kernel.pekko.ModelActor;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs a whole toy model: a ring of counters, which pass tokens to the next node. */
@Timeout(120)
class RingTest {
  private static final int NODES = 24;
  private static final long WINDOW_PS = 100;
  private static final long STEP_PS = 130;
  private static final LocalActorSystem SYSTEM = new LocalActorSystem();

  /** A token that {@code lingers} waits at each node for a time that depends on the count there. */
  private record Token(int value, int hopsLeft, boolean lingers) {}

  private static final class Counter extends ModelActor<Token> {
    private final Timeline timeline;
    private int count;

    Counter(Timeline timeline) {
      this.timeline = timeline;
    }

    @Override
    protected void onMessage(Token token) {
      if (token.value() < 0) {
        throw new ArithmeticException("a negative token");
      }
      // This does not commute, so any change in the order of tokens changes all later times.
      count = (31 * count + token.value()) % 1009;
      if (token.hopsLeft() == 0) {
        timeline.haltAt(timeline.nowPs() + WINDOW_PS);
        return;
      }
      timeline.send(
          timeline.nowPs() + STEP_PS + (token.lingers() ? count % 5 * STEP_PS : 0),
          timeline.nextOrder(),
          Event.target((timeline.node() + 1) % NODES, Event.DELIVERY, 0),
          0,
          new Token(token.value(), token.hopsLeft() - 1, token.lingers()));
    }
  }

  private static final class Ring implements Model {
    private final Timeline timeline;
    private final ActorGroup actors;
    private final Map<Integer, Actor> counters = new HashMap<>();
    private long events;
    private long digest;

    Ring(Timeline timeline, ActorGroup actors) {
      this.timeline = timeline;
      this.actors = actors;
    }

    /** Hands a token to a node at {@code STEP_PS}, if this partition has the node. */
    void inject(int node, Token token) {
      if (node >= timeline.firstNode() && node < timeline.firstNode() + timeline.nodes()) {
        timeline.moveTo(0, node, 0);
        timeline.post(0, STEP_PS, token);
      }
    }

    @Override
    public void handle(long target, long order, long data, Object message) {
      events++;
      digest += Event.hash(timeline.nowPs(), order, target);
      actors.deliver(counters.computeIfAbsent(timeline.node(), this::start), message);
    }

    private Actor start(int node) {
      Counter counter = new Counter(timeline);
      return actors.start(counter, counter, "counter-" + node, null);
    }

    @Override
    public void resume(int slot) {
      throw new AssertionError("no counter yields");
    }

    @Override
    public Counts counts() {
      return new Counts(events, 0, 0, 0);
    }
  }

  private PartitionThreads<Ring> threads;

  @AfterEach
  void stopThreads() {
    threads.stop();
  }

  @AfterAll
  static void stopSystem() {
    SYSTEM.stop(true);
  }

  private void start(int threadCount, int partitions) {
    if (threads != null) {
      threads.stop();
    }
    threads =
        new PartitionThreads<>(
            new Layout(Layout.evenCuts(NODES, 2, partitions), WINDOW_PS, WINDOW_PS),
            new PartitionRange(0, partitions, threadCount),
            Ring::new,
            SYSTEM,
            null,
            null);
  }

  private PartitionThreads.Outcome run(Consumer<Ring> prepare, long untilPs) throws Exception {
    return threads.run(prepare, untilPs, _ -> {});
  }

  private long events() {
    return threads.models().stream().mapToLong(ring -> ring.events).sum();
  }

  /** Every node starts a token, and each token goes round twice. */
  private long digestOfTwoLaps(int threadCount, int partitions, int firstValue) throws Exception {
    start(threadCount, partitions);
    PartitionThreads.Outcome outcome =
        run(
            ring ->
                IntStream.range(0, NODES)
                    .forEach(
                        node -> ring.inject(node, new Token(firstValue + node, 2 * NODES, true))),
            Long.MAX_VALUE);
    while (!outcome.quiet()) {
      outcome = run(_ -> {}, Long.MAX_VALUE);
    }
    assertThat(events()).isEqualTo(NODES * (2 * NODES + 1));
    return threads.collect(_ -> {}, ring -> ring.digest, _ -> {}).stream()
        .mapToLong(part -> part)
        .sum();
  }

  @ParameterizedTest
  @CsvSource({"1, 5", "2, 2", "3, 7", "4, 12"})
  void anyThreadsAndPartitionsGiveOneDigest(int threadCount, int partitions) throws Exception {
    assertThat(digestOfTwoLaps(threadCount, partitions, 1)).isEqualTo(digestOfTwoLaps(1, 1, 1));
  }

  @Test
  void otherTokensGiveAnotherDigest() throws Exception {
    assertThat(digestOfTwoLaps(1, 1, 2)).isNotEqualTo(digestOfTwoLaps(1, 1, 1));
  }

  @Test
  void aRunHaltsAtItsLimitThenWhereTheModelAsksAndThenIsQuiet() throws Exception {
    start(2, 3);
    int hops = 30;
    assertThat(run(ring -> ring.inject(0, new Token(1, hops, false)), 1_000))
        .isEqualTo(new PartitionThreads.Outcome(1_000, false));
    assertThat(events()).isEqualTo(1_000 / STEP_PS);

    assertThat(run(_ -> {}, Long.MAX_VALUE))
        .isEqualTo(new PartitionThreads.Outcome((hops + 1) * STEP_PS + WINDOW_PS, false));
    assertThat(events()).isEqualTo(hops + 1);

    assertThat(run(_ -> {}, Long.MAX_VALUE).quiet()).isTrue();
  }

  @Test
  void anExceptionInOneActorStopsEveryThread() {
    start(3, 3);
    assertThatThrownBy(() -> run(ring -> ring.inject(23, new Token(-1, 1, false)), Long.MAX_VALUE))
        .isInstanceOf(ExecutionException.class)
        .hasRootCauseMessage("a negative token");
    assertThat(threads.isRunning()).isFalse();
  }
}
