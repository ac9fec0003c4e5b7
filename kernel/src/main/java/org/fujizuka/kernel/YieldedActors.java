package org.fujizuka.kernel;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A partition's actors that have yielded to other nodes. Each is resumed before the next event of
 * its node, and before virtual time passes its clock. So its node does everything in the same order
 * as if the actor had never stopped.
 */
final class YieldedActors {
  /** Where an actor stopped, and the last window in which it may be resumed. */
  record Entry(long atPs, int node, int launch, int slot, long dueWindow) {}

  private final EventQueue queue;

  /** The oldest comes first, since the host's work for it is the likeliest to be done. */
  private final List<Entry> entries = new ArrayList<>(0);

  YieldedActors(EventQueue queue) {
    this.queue = queue;
  }

  void add(Entry entry) {
    entries.add(entry);
    queue.hold(entry.node());
  }

  int size() {
    return entries.size();
  }

  /** The first window in which an actor must be resumed, or {@code Long.MAX_VALUE}. */
  long nextWindow() {
    long first = Long.MAX_VALUE;
    for (int i = 0; i < entries.size(); i++) {
      first = Math.min(first, entries.get(i).dueWindow());
    }
    return first;
  }

  /** Marks their nodes as active until {@link #holdNodes}, since a resumed actor makes events. */
  void markNodes() {
    for (int i = 0; i < entries.size(); i++) {
      queue.markActive(entries.get(i).node());
    }
  }

  /** Keeps back their nodes' events in a window that has just been opened. */
  void holdNodes() {
    for (int i = 0; i < entries.size(); i++) {
      queue.hold(entries.get(i).node());
    }
  }

  /** Removes an actor that cannot wait past this window, if there is one, and releases its node. */
  @Nullable Entry takeDue(long window) {
    for (int i = 0; i < entries.size(); i++) {
      if (entries.get(i).dueWindow() <= window || queue.hasEvents(entries.get(i).node())) {
        queue.release(entries.get(i).node());
        return entries.remove(i);
      }
    }
    return null;
  }
}
