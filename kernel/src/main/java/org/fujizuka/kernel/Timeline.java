package org.fujizuka.kernel;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongRBTreeSet;
import it.unimi.dsi.fastutil.longs.LongSortedSet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A partition's clock, and the model's only way to make an event. It knows the current node and
 * launch, which are those of the event being handled, and stamps each new event with them. Owned by
 * the partition's thread.
 */
public final class Timeline {
  /** The events for one other partition that the open window has made. */
  private record Outbox(LongArrayList words, List<Object> messages) {}

  private final EventQueue queue;
  private final YieldedActors yielded;
  private final Layout layout;
  private final int firstNode;
  private final long[] sentByNode;
  private final @Nullable Outbox[] outboxes;
  private final IntArrayList filledOutboxes = new IntArrayList();
  private final LongSortedSet haltsPs = new LongRBTreeSet();

  private int launch;
  private long nowPs;
  private int node;
  private long earliestOutgoingPs = Long.MAX_VALUE;

  Timeline(EventQueue queue, YieldedActors yielded, Layout layout, int firstNode, int nodes) {
    this.queue = queue;
    this.yielded = yielded;
    this.layout = layout;
    this.firstNode = firstNode;
    sentByNode = new long[nodes];
    outboxes = new Outbox[layout.partitions()];
  }

  public int firstNode() {
    return firstNode;
  }

  /** How many nodes the partition has. */
  public int nodes() {
    return sentByNode.length;
  }

  /** Whether a node is one of the partition's. */
  public boolean holds(int atNode) {
    return Integer.compareUnsigned(atNode - firstNode, sentByNode.length) < 0;
  }

  /**
   * In {@link Model#handleKeptEvents}, whether anything else may happen at a node in the window.
   */
  public boolean isActive(int atNode) {
    return queue.isActive(atNode);
  }

  /** Whether a time after the open window lies in the very next one. */
  public boolean isInNextWindow(long timePs) {
    return queue.isInNextWindow(timePs);
  }

  public long nowPs() {
    return nowPs;
  }

  public int node() {
    return node;
  }

  /** The current node, counted from the partition's first. */
  public int ownNode() {
    return node - firstNode;
  }

  public int launch() {
    return launch;
  }

  /** Sets the current time, node and launch. A model does so only between windows. */
  public void moveTo(long timePs, int atNode, int forLaunch) {
    nowPs = timePs;
    node = atNode;
    launch = forLaunch;
  }

  /** Makes another launch the current one, and returns the one before. */
  public int switchLaunch(int other) {
    int before = launch;
    launch = other;
    return before;
  }

  /** A number that no other call in the run returns, and that no partitioning changes. */
  public long nextOrder() {
    return Event.order(node, sentByNode[node - firstNode]++);
  }

  /** Reads a node's count. The node counts from the partition's first. */
  int prefetch(int own) {
    return (int) sentByNode[own];
  }

  /** Sends a message to an actor of the current node. */
  public void post(int slot, long arrivalPs, Object message) {
    schedule(Event.DELIVERY, slot, arrivalPs, message);
  }

  /** Makes an event for the current node, at a time after now. */
  public void schedule(int kind, int slot, long timePs, @Nullable Object message) {
    if (timePs <= nowPs) {
      throw new IllegalStateException("an event at " + timePs + " ps was made at " + nowPs + " ps");
    }
    queue.add(
        timePs, nextOrder(), Event.ofLaunch(Event.target(node, kind, slot), launch), 0, message);
  }

  /** Makes an event for any node. For another node, it must lie at least a window ahead. */
  public void send(long timePs, long order, long target, long data, Object message) {
    long stamped = Event.ofLaunch(target, launch);
    if (holds(Event.node(stamped))) {
      queue.add(timePs, order, stamped, data, message);
    } else {
      export(timePs, order, stamped, data, message);
    }
  }

  /**
   * Stops the current node's events, so that other nodes can go on while the host does slow work
   * for one of its actors. {@link Model#resume} follows at this same instant of virtual time.
   *
   * @param clockPs the actor promises to send nothing before this time
   */
  public void yieldToOtherNodes(int slot, long clockPs) {
    yielded.add(new YieldedActors.Entry(nowPs, node, launch, slot, clockPs / layout.windowPs()));
  }

  /**
   * Asks that all partitions halt once everything before this time has happened. It must lie at
   * least {@link Layout#haltLeadPs} ahead.
   */
  public void haltAt(long timePs) {
    haltsPs.add(timePs);
  }

  long nextHaltPs() {
    return haltsPs.isEmpty() ? Long.MAX_VALUE : haltsPs.firstLong();
  }

  void forgetHaltsUpTo(long timePs) {
    haltsPs.headSet(timePs + 1).clear();
  }

  private void export(long timePs, long order, long target, long data, Object message) {
    int partition = layout.partitionOf(Event.node(target));
    Outbox outbox = outboxes[partition];
    if (outbox == null) {
      outbox = new Outbox(new LongArrayList(), new ArrayList<>());
      outboxes[partition] = outbox;
    }
    if (outbox.messages().isEmpty()) {
      filledOutboxes.add(partition);
    }
    outbox.words().add(timePs);
    outbox.words().add(order);
    outbox.words().add(target);
    outbox.words().add(data);
    outbox.messages().add(message);
    earliestOutgoingPs = Math.min(earliestOutgoingPs, timePs);
  }

  /** Empties the outboxes into batches. Returns their first window, or {@code Long.MAX_VALUE}. */
  long flush(List<EventBatch> batches) {
    while (!filledOutboxes.isEmpty()) {
      int partition = filledOutboxes.popInt();
      Outbox outbox = requireNonNull(outboxes[partition]);
      batches.add(
          new EventBatch(partition, outbox.words().toLongArray(), outbox.messages().toArray()));
      outbox.words().clear();
      outbox.messages().clear();
    }
    long earliestPs = earliestOutgoingPs;
    earliestOutgoingPs = Long.MAX_VALUE;
    return earliestPs == Long.MAX_VALUE ? earliestPs : earliestPs / layout.windowPs();
  }
}
