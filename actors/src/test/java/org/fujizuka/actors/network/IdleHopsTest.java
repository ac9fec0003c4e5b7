package org.fujizuka.actors.network;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.fujizuka.actors.Bench;
import org.fujizuka.actors.launch.ActorSlots;
import org.fujizuka.kernel.Event;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.RankMessage;
import org.fujizuka.protocol.TniMessage;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random traffic whose idle hops skip the queue, against the same with an event for every hop. */
class IdleHopsTest {
  private static final int NODES = 48;
  private static final int WINDOWS = 4_000;

  /** When each put has reached its rank, and how many of the hops were events of the queue. */
  private record Outcome(Map<Integer, Long> arrivalsPs, long queuedHops, long idleHops) {}

  private static Outcome run(int puts, int spanWindows, int mostBytes, boolean keepsNodesActive) {
    Bench bench = new Bench();
    long windowPs = bench.network.hopPs();
    Random random = new Random(puts);
    for (int put = 0; put < puts; put++) {
      int from = random.nextInt(NODES);
      int to = (from + 1 + random.nextInt(NODES - 1)) % NODES;
      // A coarse grid of times makes ties, and most messages are short whatever the limit.
      bench.post(
          from,
          ActorSlots.tni(random.nextInt(6)),
          (1 + random.nextInt(8 * spanWindows)) * windowPs / 8,
          new TniMessage.Put(
              to,
              random.nextInt(6),
              0,
              TniMessage.Put.DIRECTLY,
              random.nextInt(put % 20 == 0 ? mostBytes : 100),
              new PeerMessage.Landed(put)));
    }
    for (int window = 0; keepsNodesActive && window < WINDOWS; window++) {
      for (int node = 0; node < NODES; node++) {
        long target = Event.target(node, Event.DELIVERY, ActorSlots.NODE);
        bench.timeline.send(window * windowPs, 0, target, 0, RankMessage.Signal.WAKE);
      }
    }
    TniActor[] tnis =
        IntStream.range(0, 6)
            .mapToObj(number -> new TniActor(bench.context, bench.links, number))
            .toArray(TniActor[]::new);
    Map<Integer, Long> arrivalsPs = new HashMap<>();
    bench.run(
        delivery -> {
          if (delivery.message() instanceof PeerMessage.Landed put) {
            arrivalsPs.put(put.ticket(), delivery.atPs());
          } else if (delivery.message() instanceof TniMessage message) {
            tnis[delivery.slot() - ActorSlots.tni(0)].onMessage(message);
          }
        });
    // The bench counts no event itself, so the launch's count is that of the idle hops.
    return new Outcome(arrivalsPs, bench.linkEvents(), bench.result().events());
  }

  @ParameterizedTest
  @CsvSource({"200, 1000, 100", "3000, 100, 100", "2000, 300, 5000", "1000, 1000, 40000"})
  void theyChangeNoTimeAndNoCount(int puts, int spanWindows, int mostBytes) {
    Outcome queued = run(puts, spanWindows, mostBytes, true);
    Outcome skipping = run(puts, spanWindows, mostBytes, false);
    assertThat(queued.idleHops()).isZero();
    assertThat(skipping.idleHops()).isPositive();
    assertThat(skipping.idleHops() + skipping.queuedHops()).isEqualTo(queued.queuedHops());
    assertThat(skipping.arrivalsPs()).hasSize(puts).isEqualTo(queued.arrivalsPs());
  }
}
