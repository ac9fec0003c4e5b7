package org.fujizuka.actors;

import static java.util.Objects.requireNonNull;

import org.apache.pekko.actor.typed.internal.adapter.ActorAdapter;

/**
 * Reads what a window's deliveries are about to need. A delivery follows a long chain of objects,
 * and waits for memory at each. In these short loops the processor follows many chains at once.
 */
final class Prefetch {
  /** What so many deliveries read still fits the cache when their turn comes. */
  private static final int BATCH = 64;

  private final EventQueue queue;
  private final Directory directory;
  private final int firstNode;

  private final ModelActor[] actors = new ModelActor[BATCH];
  private final ModelActor[] ranked = new ModelActor[BATCH];
  private final Object[] messages = new Object[BATCH];
  private int count;
  private int ranks;

  /** The first node whose deliveries have not been read for. */
  private int nextNode;

  /** Keeps the compiler from dropping the reads. */
  @SuppressWarnings("unused")
  private int sum;

  Prefetch(EventQueue queue, Directory directory, int firstNode) {
    this.queue = queue;
    this.directory = directory;
    this.firstNode = firstNode;
  }

  /** For a new window. */
  void rewind() {
    nextNode = 0;
  }

  /** Reads for the next batch, once the event just taken lies beyond the last. */
  void passed(int event) {
    int node = Event.node(queue.target(event)) - firstNode;
    if (node >= nextNode) {
      gather(node);
      read();
    }
  }

  private void gather(int from) {
    int node = queue.busyNode(from);
    for (; node != EventQueue.NONE && count < BATCH; node = queue.busyNode(node + 1)) {
      for (int event = queue.firstOf(node);
          event != EventQueue.NONE && count < BATCH;
          event = queue.after(event)) {
        if (Event.kind(queue.target(event)) == Event.DELIVERY) {
          add(event);
        }
      }
    }
    nextNode = node == EventQueue.NONE ? Integer.MAX_VALUE : node;
  }

  private void add(int event) {
    long target = queue.target(event);
    ModelActor actor = directory.started(target);
    if (actor != null) {
      actors[count++] = actor;
      if (directory.isRank(target)) {
        messages[ranks] = requireNonNull(queue.message(event));
        ranked[ranks++] = actor;
      }
    }
  }

  private void read() {
    int read = 0;
    for (int i = 0; i < count; i++) {
      read +=
          ((ActorAdapter<?>) actors[i].cell().actor()).ctx().currentBehavior() == actors[i] ? 1 : 0;
    }
    for (int i = 0; i < ranks; i++) {
      read += ((RankActor) ranked[i]).process().prefetch(messages[i]);
    }
    sum += read;
    count = 0;
    ranks = 0;
  }
}
