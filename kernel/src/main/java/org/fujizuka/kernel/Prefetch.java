package org.fujizuka.kernel;

import static java.util.Objects.requireNonNull;

import org.fujizuka.kernel.pekko.ModelActor;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a window's events are about to need. Handling an event follows a chain of objects, and
 * waits for memory at each. Here a batch of events follows its chains one step at a time, in loops
 * that do not branch on what they read, so the processor waits for many at once.
 */
final class Prefetch {
  /** What the events of so many nodes read still fits the cache when their turn comes. */
  private static final int BATCH_NODES = 96;

  private static final int MOST_EVENTS = 4 * BATCH_NODES;

  private final EventQueue queue;
  private final Timeline timeline;
  private final Model model;

  // Each has a spare place, since a loop stores first and then decides whether to count that.
  private final int[] events = new int[MOST_EVENTS + 1];
  private final int[] deliveries = new int[MOST_EVENTS + 1];
  private final int[] others = new int[MOST_EVENTS + 1];

  /** Not an array of a narrower type, since the type check of each store would read the actor. */
  private final @Nullable Object[] actors = new Object[MOST_EVENTS];

  /** The first node whose events have not been prefetched. It counts from the partition's first. */
  private int nextNode;

  /** Keeps the compiler from dropping the reads. */
  @SuppressWarnings("unused")
  private int sum;

  Prefetch(EventQueue queue, Timeline timeline, Model model) {
    this.queue = queue;
    this.timeline = timeline;
    this.model = model;
  }

  /** Starts again at the first node, for a new window. */
  void rewind() {
    nextNode = 0;
  }

  /** Prefetches the next batch if the event just taken lies beyond the last one. */
  void keepAheadOf(int event) {
    int node = Event.node(queue.target(event)) - timeline.firstNode();
    if (node >= nextNode) {
      read(gather(node));
    }
  }

  /** Lists the events of the next nodes, and returns how many they are. */
  private int gather(int from) {
    int count = 0;
    int node = queue.busyNode(from);
    for (; node != EventQueue.NONE && count < BATCH_NODES; node = queue.busyNode(node + 1)) {
      events[count++] = queue.firstOf(node);
    }
    nextNode = node == EventQueue.NONE ? Integer.MAX_VALUE : node;
    for (int at = 0; at < count && count < MOST_EVENTS; ) {
      int read = 0;
      for (int end = count; at < end && count < MOST_EVENTS; at++) {
        read += queue.prefetch(events[at]);
        events[count] = queue.after(events[at]);
        count += ~events[count] >>> 31;
      }
      sum += read;
    }
    return count;
  }

  private void read(int count) {
    int deliveryCount = 0;
    for (int at = 0; at < count; at++) {
      int isDelivery = (Event.kind(queue.target(events[at])) - 1) >>> 31;
      deliveries[deliveryCount] = events[at];
      others[at - deliveryCount] = events[at];
      deliveryCount += isDelivery;
    }
    sum +=
        readInModel(others, count - deliveryCount)
            + readActors(deliveryCount)
            + readInModel(deliveries, deliveryCount)
            + model.endPrefetch();
  }

  private int readInModel(int[] some, int count) {
    int read = 0;
    for (int at = 0; at < count; at++) {
      int event = some[at];
      read += model.prefetch(queue.target(event), queue.message(event));
    }
    return read;
  }

  private int readActors(int count) {
    int read = 0;
    for (int at = 0; at < count; at++) {
      long target = queue.target(deliveries[at]);
      actors[at] = model.actorToPrefetch(target);
      read += timeline.prefetch(Event.node(target));
    }
    for (int at = 0; at < count; at++) {
      read += readClass(actors[at]) + readClass(queue.message(deliveries[at]));
    }
    for (int at = 0; at < count; at++) {
      read += actors[at] instanceof ModelActor<?> actor ? actor.prefetchCell() : 0;
    }
    for (int at = 0; at < count; at++) {
      if (actors[at] instanceof ModelActor<?> actor) {
        read += actor.prefetch(requireNonNull(queue.message(deliveries[at])));
      }
    }
    return read;
  }

  /** Reads the start of an object. */
  private static int readClass(@Nullable Object object) {
    return object instanceof String ? 1 : 0;
  }
}
