package org.fujizuka.actors;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.run.EventBatch;
import org.jspecify.annotations.Nullable;

/**
 * A partition's clock, and the only way to make an event. It knows which node and launch are being
 * handled, and stamps what their node sends. Owned by the partition's thread.
 */
final class Timeline {
  /** The events for one other partition that the open window has made. */
  private record Outbox(LongArrayList words, List<Message> messages) {}

  private final EventQueue queue;
  private final Layout layout;
  private final int firstNode;
  private final long[] sentByNode;
  private final @Nullable Outbox[] outboxes;
  private final IntArrayList filledOutboxes = new IntArrayList();

  private Tenant[] tenants = new Tenant[0];
  private int launch;
  private long nowPs;
  private int node;
  private long earliestOutgoingPs = Long.MAX_VALUE;

  Timeline(EventQueue queue, Layout layout, int firstNode, int nodes) {
    this.queue = queue;
    this.layout = layout;
    this.firstNode = firstNode;
    sentByNode = new long[nodes];
    outboxes = new Outbox[layout.partitions()];
  }

  void moveTo(long timePs, int atNode, int forLaunch) {
    nowPs = timePs;
    node = atNode;
    launch = forLaunch;
  }

  /** Goes on for another launch, and returns the one before. */
  int actFor(int other) {
    int before = launch;
    launch = other;
    return before;
  }

  Tenant tenant() {
    return tenants[launch];
  }

  Tenant tenant(int number) {
    return tenants[number];
  }

  int tenants() {
    return tenants.length;
  }

  /** Adds a launch, or replaces the one that has its number. */
  void enter(Tenant tenant) {
    tenants = Arrays.copyOf(tenants, Math.max(tenants.length, tenant.number + 1));
    tenants[tenant.number] = tenant;
  }

  long nowPs() {
    return nowPs;
  }

  int node() {
    return node;
  }

  /** A number that no other event or transfer of the run has, and that no partitioning changes. */
  long nextOrder() {
    return Event.order(node, sentByNode[node - firstNode]++);
  }

  /** Sends a message to an actor of this node. */
  void post(int slot, long arrivalPs, Message message) {
    schedule(Event.DELIVERY, slot, arrivalPs, message);
  }

  void schedule(int kind, int slot, long timePs, @Nullable Message message) {
    if (timePs <= nowPs) {
      throw new IllegalStateException("an event at " + timePs + " ps was made at " + nowPs + " ps");
    }
    queue.add(
        timePs, nextOrder(), Event.ofLaunch(Event.target(node, kind, slot), launch), 0, message);
  }

  /** Hands an event to another node. It must lie at least a window ahead. */
  void cross(long timePs, long order, long place, long route, Object message) {
    long target = Event.ofLaunch(place, launch);
    int local = Event.node(target) - firstNode;
    if (local >= 0 && local < sentByNode.length) {
      queue.add(timePs, order, target, route, message);
    } else {
      export(timePs, order, target, route, (Message) message);
    }
  }

  private void export(long timePs, long order, long target, long route, Message message) {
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
    outbox.words().add(route);
    outbox.messages().add(message);
    earliestOutgoingPs = Math.min(earliestOutgoingPs, timePs);
  }

  /**
   * Empties the outboxes into batches, and returns their earliest time or {@code Long.MAX_VALUE}.
   */
  long flush(List<EventBatch> batches) {
    while (!filledOutboxes.isEmpty()) {
      int partition = filledOutboxes.popInt();
      Outbox outbox = requireNonNull(outboxes[partition]);
      batches.add(
          new EventBatch(
              partition,
              outbox.words().toLongArray(),
              outbox.messages().toArray(new Message[outbox.messages().size()])));
      outbox.words().clear();
      outbox.messages().clear();
    }
    long earliestPs = earliestOutgoingPs;
    earliestOutgoingPs = Long.MAX_VALUE;
    return earliestPs;
  }

  void accept(EventBatch batch) {
    long[] words = batch.words();
    for (int i = 0, at = 0; at < words.length; i++, at += Event.WORDS) {
      queue.add(words[at], words[at + 1], words[at + 2], words[at + 3], batch.messages()[i]);
    }
  }
}
