package org.fujizuka.kernel;

import org.jspecify.annotations.Nullable;

/**
 * The events of a window's next few nodes, which the model is shown before it must handle them.
 * Handling an event follows a chain of objects, and waits for memory at each. A model can instead
 * follow the chains of all these one step at a time, and so wait for many at once.
 */
public final class ComingEvents {
  /** What the events of so many nodes read still fits the cache when their turn comes. */
  private static final int NODES = 96;

  /** The most that there are at once. */
  public static final int MOST = 4 * NODES;

  private final EventQueue queue;
  private final Timeline timeline;
  private final Model model;

  /** It has a spare place, since a loop stores first and then decides whether to count that. */
  private final int[] events = new int[MOST + 1];

  private int size;

  /** The first node whose events have not been shown. It counts from the partition's first. */
  private int nextNode;

  /** Keeps the compiler from dropping the reads. */
  @SuppressWarnings("unused")
  private int sum;

  ComingEvents(EventQueue queue, Timeline timeline, Model model) {
    this.queue = queue;
    this.timeline = timeline;
    this.model = model;
  }

  public int size() {
    return size;
  }

  public long target(int index) {
    return queue.target(events[index]);
  }

  public @Nullable Object message(int index) {
    return queue.message(events[index]);
  }

  /** Starts again at the first node, for a new window. */
  void rewind() {
    nextNode = 0;
  }

  /** Shows the model the next nodes' events if the one just taken lies beyond the last. */
  void keepAheadOf(int event) {
    int node = Event.node(queue.target(event)) - timeline.firstNode();
    if (node >= nextNode) {
      size = gather(node);
      sum += model.prefetch(this);
    }
  }

  /** Lists the events of the next nodes, and returns how many they are. */
  private int gather(int from) {
    int count = 0;
    int read = 0;
    int node = queue.busyNode(from);
    for (; node != EventQueue.NONE && count < NODES; node = queue.busyNode(node + 1)) {
      events[count++] = queue.firstOf(node);
      read += timeline.prefetch(node);
    }
    nextNode = node == EventQueue.NONE ? Integer.MAX_VALUE : node;
    for (int at = 0; at < count && count < MOST; ) {
      for (int end = count; at < end && count < MOST; at++) {
        read += queue.prefetch(events[at]);
        events[count] = queue.after(events[at]);
        count += ~events[count] >>> 31;
      }
    }
    sum += read;
    return count;
  }
}
