package org.fujizuka.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventQueueTest {
  private static final long WINDOW_PS = 100;
  private static final int FIRST_NODE = 24;

  private record Taken(long timePs, long order, int node) {}

  private final EventQueue queue = new EventQueue(WINDOW_PS, FIRST_NODE, 12);

  private void add(long timePs, long order, int node) {
    queue.add(
        timePs, order, Event.target(node, Event.DELIVERY, 0), 0, new Taken(timePs, order, node));
  }

  private List<Object> takeAll() {
    List<Object> taken = new ArrayList<>();
    while (queue.nextWindow() != Long.MAX_VALUE) {
      queue.open(queue.nextWindow());
      for (int event = queue.take(); event != EventQueue.NONE; event = queue.take()) {
        taken.add(queue.message(event));
      }
      queue.close();
    }
    return taken;
  }

  @Test
  void windowsLieOnAFixedGridAndEmptyOnesAreSkipped() {
    add(799, 0, FIRST_NODE);
    add(3_000, 1, FIRST_NODE);
    assertThat(queue.nextWindow()).isEqualTo(799 / WINDOW_PS);
    queue.open(queue.nextWindow());
    assertThat(queue.timePs(queue.take())).isEqualTo(799);
    assertThat(queue.take()).isEqualTo(EventQueue.NONE);
    queue.close();
    assertThat(queue.nextWindow()).isEqualTo(3_000 / WINDOW_PS);
  }

  @Test
  void aWindowGoesNodeByNodeAndANodeByTimeAndThenByOrder() {
    add(110, 0, 26);
    add(190, 1, 25);
    add(150, 7, 25);
    add(150, 3, 25);
    assertThat(takeAll())
        .containsExactly(
            new Taken(150, 3, 25),
            new Taken(150, 7, 25),
            new Taken(190, 1, 25),
            new Taken(110, 0, 26));
  }

  @Test
  void anEventMadeInTheOpenWindowTakesItsPlaceAmongItsNodesOthers() {
    add(110, 0, 25);
    add(190, 1, 25);
    queue.open(1);
    queue.take();
    add(150, 2, 25);
    assertThat(queue.timePs(queue.take())).isEqualTo(150);
    assertThat(queue.timePs(queue.take())).isEqualTo(190);
    assertThat(queue.size()).isZero();
  }

  /** The wheel has 4,096 windows, so the spans stay inside it, wrap round it and go far beyond. */
  @ParameterizedTest
  @ValueSource(ints = {3, 4_000, 10_000, 1_000_000})
  void eventsComeOutSortedByWindowNodeTimeAndOrder(int spanWindows) {
    Random random = new Random(spanWindows);
    List<Taken> all = new ArrayList<>();
    for (int order = 5_000; order > 0; order--) {
      all.add(
          new Taken(
              random.nextLong(spanWindows * WINDOW_PS), order, FIRST_NODE + random.nextInt(12)));
    }
    all.forEach(each -> add(each.timePs(), each.order(), each.node()));
    all.sort(
        Comparator.<Taken>comparingLong(each -> each.timePs() / WINDOW_PS)
            .thenComparingInt(Taken::node)
            .thenComparingLong(Taken::timePs)
            .thenComparingLong(Taken::order));
    assertThat(takeAll()).isEqualTo(all);
  }
}
