package org.fujizuka.mpi.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.fujizuka.protocol.mpi.Context;
import org.junit.jupiter.api.Test;

class MatchQueueTest {
  private static final class Item extends MatchQueue.Entry<Item> {
    Item(long context, int peer, int tag) {
      super(Context.of(context, Context.Use.PROGRAM), peer, tag);
    }
  }

  private static boolean fits(int one, int other) {
    return one == other || one < 0 || other < 0;
  }

  /** One field in twenty is a wildcard. */
  private static int field(Random random) {
    return random.nextInt(20) == 0 ? -1 : random.nextInt(40);
  }

  @Test
  void aLongQueueFindsTheSameEntryAsASearchFromTheOldest() {
    Random random = new Random(1);
    MatchQueue<Item> queue = new MatchQueue<>();
    List<Item> plain = new ArrayList<>();
    int farthest = 0;
    for (int step = 0; step < 20_000; step++) {
      Item item = new Item(random.nextInt(2), field(random), field(random));
      if (plain.size() < 300 && random.nextBoolean()) {
        queue.add(item);
        plain.add(item);
        continue;
      }
      Item expected =
          plain.stream()
              .filter(
                  each ->
                      each.context.id() == item.context.id()
                          && fits(each.peer, item.peer)
                          && fits(each.tag, item.tag))
              .findFirst()
              .orElse(null);
      assertThat(queue.take(item.context.id(), item.peer, item.tag)).isSameAs(expected);
      farthest = Math.max(farthest, plain.indexOf(expected));
      plain.remove(expected);
    }
    assertThat(farthest).as("the searches reach the index").isGreaterThan(100);
  }
}
