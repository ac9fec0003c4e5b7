package org.fujizuka.actors.network;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.fujizuka.actors.launch.LaunchState;
import org.fujizuka.actors.launch.PartitionContext;
import org.fujizuka.config.torus.Routes;
import org.fujizuka.kernel.Event;
import org.fujizuka.kernel.Timeline;
import org.jspecify.annotations.Nullable;

/**
 * The short messages that are crossing a partition, at one hop in each window. Each is one entry
 * for as long as its hops are idle, which means that nothing else in the window can use the link.
 * Such hops need no order, so they pass neither the queue nor its sorting. Any other hop becomes an
 * event again, so the times are the same as if all were events.
 */
final class IdleHops {
  // The words of an entry, which are those of its next hop's event.
  private static final int TIME = 0;
  private static final int ORDER = 1;
  private static final int TARGET = 2;
  private static final int ROUTE = 3;
  private static final int WORDS = 4;

  /** So many links are read before the first of them is used, so that the reads overlap. */
  private static final int READ_AHEAD = 128;

  /** A node's claims have a bit for each port, and this much higher one for a second claim. */
  private static final int TWICE = 16;

  private final PartitionContext context;
  private final Timeline timeline;
  private final Links links;
  private final int firstNode;
  private final long hopPs;

  /** The ports of each node that this window's hops want. */
  private final int[] claims;

  private long[] words = new long[0];
  private @Nullable Object[] messages = new Object[0];
  private int[] steps = new int[0];
  private int[] claimants = new int[0];
  private int size;

  /** Keeps the compiler from dropping reads. */
  @SuppressWarnings("unused")
  private long readSum;

  IdleHops(PartitionContext context, Links links) {
    this.context = context;
    this.links = links;
    timeline = context.timeline();
    firstNode = timeline.firstNode();
    hopPs = context.network().hopPs();
    claims = new int[timeline.nodes()];
  }

  int size() {
    return size;
  }

  /** Keeps a hop of the current launch if it lies in this partition and in the next window. */
  boolean offer(long timePs, long order, long target, long route, Object put) {
    if (!canKeep(timePs, Event.node(target))) {
      return false;
    }
    if (size == messages.length) {
      messages = Arrays.copyOf(messages, size + size / 2 + READ_AHEAD);
      words = Arrays.copyOf(words, Math.multiplyExact(messages.length, WORDS));
      steps = new int[messages.length];
      claimants = new int[messages.length];
    }
    store(size++, timePs, order, Event.ofLaunch(target, timeline.launch()), route, put);
    return true;
  }

  private boolean canKeep(long timePs, int node) {
    return timeline.isInNextWindow(timePs) && timeline.holds(node);
  }

  private void store(int entry, long timePs, long order, long target, long route, Object put) {
    int at = entry * WORDS;
    words[at + TIME] = timePs;
    words[at + ORDER] = order;
    words[at + TARGET] = target;
    words[at + ROUTE] = route;
    messages[entry] = put;
  }

  /** Takes every message one hop on, in a window none of whose events has been handled yet. */
  void advance() {
    int count = size;
    claimLinks(count);
    size = 0;
    for (int from = 0; from < count; from += READ_AHEAD) {
      int end = Math.min(count, from + READ_AHEAD);
      readLinks(from, end);
      for (int entry = from; entry < end; entry++) {
        hop(entry);
      }
    }
    for (int entry = 0; entry < count; entry++) {
      claims[claimants[entry] - firstNode] = 0;
    }
    Arrays.fill(messages, size, count, null);
  }

  private void claimLinks(int count) {
    for (int entry = 0; entry < count; entry++) {
      long target = words[entry * WORDS + TARGET];
      int node = Event.node(target);
      int step =
          context
              .launch(Event.launch(target))
              .routes()
              .step(node, LinkEvent.toAddress(words[entry * WORDS + ROUTE]));
      int port = 1 << Routes.port(step);
      int before = claims[node - firstNode];
      // A hop that joins a share can release a TNI of its node, which may then use any link.
      int contested = links.isShared(links.link(node, Routes.port(step))) ? -1 : before & port;
      claims[node - firstNode] = before | port | contested << TWICE;
      steps[entry] = step;
      claimants[entry] = node;
    }
  }

  private void readLinks(int from, int end) {
    long read = 0;
    for (int entry = from; entry < end; entry++) {
      read += links.freePs(links.link(claimants[entry], Routes.port(steps[entry])));
    }
    readSum += read;
  }

  private void hop(int entry) {
    int at = entry * WORDS;
    long timePs = words[at + TIME];
    long order = words[at + ORDER];
    long target = words[at + TARGET];
    long route = words[at + ROUTE];
    Object put = requireNonNull(messages[entry]);
    int node = claimants[entry];
    int port = Routes.port(steps[entry]);
    if ((claims[node - firstNode] >>> (TWICE + port) & 1) != 0 || timeline.isActive(node)) {
      send(timePs, order, target, route, put);
      return;
    }
    LaunchState launch = context.launch(Event.launch(target));
    long wirePs = LinkEvent.wirePs(route);
    launch.counters().countEvent();
    links.record(launch, node, port, timePs, wirePs);
    long arrivalPs = links.reserve(links.link(node, port), timePs, 0, wirePs) + hopPs;
    int next = Routes.next(node, steps[entry]);
    if (launch.routes().address(next) == LinkEvent.toAddress(route)) {
      send(arrivalPs, order, Event.movedTo(target, next, Event.DELIVERY), route, put);
    } else if (canKeep(arrivalPs, next)) {
      store(size++, arrivalPs, order, Event.movedTo(target, next, LinkEvent.SHORT_HOP), route, put);
    } else {
      send(arrivalPs, order, Event.movedTo(target, next, LinkEvent.SHORT_HOP), route, put);
    }
  }

  private void send(long timePs, long order, long target, long route, Object put) {
    timeline.switchLaunch(Event.launch(target));
    timeline.send(timePs, order, target, route, put);
  }
}
