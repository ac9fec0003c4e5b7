package org.fujizuka.kernel;

import java.util.List;
import org.fujizuka.kernel.pekko.ActorGroup;

/**
 * A run of nodes with one event queue, one model and its actors. One thread owns it, because a
 * {@link Fiber} must not change threads.
 */
public final class Partition<M extends Model> {
  private final EventQueue queue;
  private final YieldedActors yielded;
  private final Timeline timeline;
  private final ActorGroup actors = new ActorGroup();
  private final M model;
  private final ComingEvents coming;

  public Partition(Layout layout, int index, Model.Factory<M> factory) {
    int firstNode = layout.firstNode(index);
    int nodes = layout.firstNode(index + 1) - firstNode;
    queue = new EventQueue(layout.windowPs(), firstNode, nodes);
    yielded = new YieldedActors(queue);
    timeline = new Timeline(queue, yielded, layout, firstNode, nodes);
    model = factory.create(timeline, actors);
    coming = new ComingEvents(queue, timeline, model);
  }

  public M model() {
    return model;
  }

  public ActorGroup actors() {
    return actors;
  }

  /** The first window in which this partition has something to do, or {@code Long.MAX_VALUE}. */
  public long nextWindow() {
    long next = Math.min(queue.nextWindow(), yielded.nextWindow());
    return model.keptEvents() == 0 ? next : Math.min(next, queue.window() + 1);
  }

  /** Handles every event of a window, which must not be later than {@link #nextWindow}. */
  public void advance(long window) {
    queue.open(window);
    if (model.keptEvents() > 0) {
      yielded.markNodes();
      model.handleKeptEvents();
    }
    coming.rewind();
    yielded.holdNodes();
    do {
      for (int event = queue.take(); event != EventQueue.NONE; event = queue.take()) {
        coming.keepAheadOf(event);
        handle(event);
      }
    } while (resumeOneDueBy(window));
    queue.close();
  }

  private void handle(int event) {
    long target = queue.target(event);
    timeline.moveTo(queue.timePs(event), Event.node(target), Event.launch(target));
    model.handle(target, queue.order(event), queue.data(event), queue.message(event));
  }

  private boolean resumeOneDueBy(long window) {
    YieldedActors.Entry actor = yielded.takeDue(window);
    if (actor != null) {
      timeline.moveTo(actor.atPs(), actor.node(), actor.launch());
      model.resume(actor.slot());
    }
    return actor != null;
  }

  /** Between windows, resumes all actors that have yielded, so that none is in mid-step. */
  public void resumeAll() {
    long nowPs = timeline.nowPs();
    while (yielded.size() > 0) {
      resumeOneDueBy(Long.MAX_VALUE);
    }
    timeline.moveTo(nowPs, timeline.node(), timeline.launch());
  }

  /** Moves the events for other partitions to {@code batches}, and sums up what is pending. */
  public WindowReport report(List<EventBatch> batches) {
    long firstSentWindow = timeline.flush(batches);
    Model.Counts counts = model.counts();
    return new WindowReport(
        Math.min(nextWindow(), firstSentWindow),
        queue.size() + yielded.size() + model.keptEvents(),
        counts.idlePolls(),
        counts.lastPollPs(),
        timeline.nextHaltPs(),
        counts.events(),
        counts.messages(),
        List.of());
  }

  /** Queues the events that another partition has sent. */
  public void accept(EventBatch batch) {
    long[] words = batch.words();
    for (int i = 0, at = 0; at < words.length; i++, at += Event.WORDS) {
      queue.add(words[at], words[at + 1], words[at + 2], words[at + 3], batch.messages()[i]);
    }
  }

  /** Drops the model's requests for a halt that a halt at this time has met. */
  public void haltedAt(long nowPs) {
    timeline.forgetHaltsUpTo(nowPs);
  }
}
