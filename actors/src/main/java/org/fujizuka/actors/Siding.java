package org.fujizuka.actors;

import java.util.ArrayList;
import java.util.List;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.fujizuka.protocol.RankMessage;

/**
 * A partition's ranks that have given way while a process of the host works for them. Each goes on
 * before the next event of its node, and before virtual time passes its clock. So its node does all
 * in the same order as if it had never stopped.
 */
final class Siding {
  private record Waiting(long atPs, int node, int launch, int slot, long dueWindow) {}

  private final EventQueue queue;
  private final Timeline timeline;
  private final Directory directory;
  private final long windowPs;

  /** The longest here first, since its process is the likeliest to be ready. */
  private final List<Waiting> waiting = new ArrayList<>(0);

  Siding(EventQueue queue, Timeline timeline, Directory directory, long windowPs) {
    this.queue = queue;
    this.timeline = timeline;
    this.directory = directory;
    this.windowPs = windowPs;
  }

  /** Takes in the rank that is being handled. */
  void add(int slot, long clockPs) {
    waiting.add(
        new Waiting(
            timeline.nowPs(), timeline.node(), timeline.tenant().number, slot, clockPs / windowPs));
    queue.hold(timeline.node(), true);
  }

  int size() {
    return waiting.size();
  }

  /** The first in which one must go on, or {@code Long.MAX_VALUE}. */
  long nextWindow() {
    long first = Long.MAX_VALUE;
    for (int i = 0; i < waiting.size(); i++) {
      first = Math.min(first, waiting.get(i).dueWindow());
    }
    return first;
  }

  /** When a window has been opened. */
  void holdNodes() {
    for (int i = 0; i < waiting.size(); i++) {
      queue.hold(waiting.get(i).node(), true);
    }
  }

  /** Lets one go on that cannot wait past the open window. Returns whether there was one. */
  boolean resumeDue(long window, ActorContext<?> context) {
    for (int i = 0; i < waiting.size(); i++) {
      if (waiting.get(i).dueWindow() <= window || queue.hasEvents(waiting.get(i).node())) {
        resume(waiting.remove(i), context);
        return true;
      }
    }
    return false;
  }

  /** Between windows, brings all to rest. */
  void resumeAll(ActorContext<?> context) {
    while (!waiting.isEmpty()) {
      resume(waiting.removeFirst(), context);
    }
  }

  private void resume(Waiting rank, ActorContext<?> context) {
    queue.hold(rank.node(), false);
    timeline.moveTo(rank.atPs(), rank.node(), rank.launch());
    directory.deliver(rank.slot(), RankMessage.Signal.WAKE, context);
  }
}
