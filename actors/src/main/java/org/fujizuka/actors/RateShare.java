package org.fujizuka.actors;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.PriorityQueue;
import org.fujizuka.config.Picos;
import org.fujizuka.protocol.TniMessage.Boundary;
import org.fujizuka.protocol.TniMessage.Put;

/**
 * Shares the rate of a link, or of a TNI's receiving engine, equally among the transfers that have
 * a train on it: what taking their packets in turn would do. It is processor sharing, kept by
 * counting the service that every train has had (Parekh and Gallager, 1993).
 *
 * <p>A boundary passes once the train before it has been served here, so a head cuts through and a
 * tail leaves no sooner than the slowest link so far allows.
 */
final class RateShare {
  /** Where a share's results go. */
  interface Outlet {
    void pass(Boundary boundary, long atPs);

    /** Asks for a call of {@link RateShare#due} at that time. */
    void remindAt(long atPs);
  }

  /** A transfer with a train in service, and its later boundaries, which wait for that train. */
  private static final class Flow implements Comparable<Flow> {
    final long transfer;
    final Deque<Boundary> waiting = new ArrayDeque<>(2);
    long doneAtService;

    Flow(long transfer) {
      this.transfer = transfer;
    }

    @Override
    public int compareTo(Flow other) {
      int byService = Long.compare(doneAtService, other.doneAtService);
      return byService != 0 ? byService : Long.compare(transfer, other.transfer);
    }
  }

  private final Outlet outlet;
  private final PriorityQueue<Flow> serving = new PriorityQueue<>(2);
  private final Long2ObjectMap<Flow> flows = new Long2ObjectOpenHashMap<>(2);

  /** The wire time that each flow in service has had, up to {@code servedUntilPs}. */
  private long service;

  private long servedUntilPs;
  private long reminderPs = Long.MAX_VALUE;

  RateShare(Outlet outlet) {
    this.outlet = outlet;
  }

  boolean isBusy() {
    return !serving.isEmpty();
  }

  /** Takes a boundary. Short messages hold the wire until {@code freePs}. */
  void arrive(Boundary boundary, long nowPs, long freePs) {
    serveUntil(nowPs);
    if (serving.isEmpty()) {
      service = 0;
      servedUntilPs = Math.max(nowPs, freePs);
    }
    Flow flow = flows.get(boundary.transfer());
    if (flow != null) {
      flow.waiting.add(boundary);
    } else if (boundary.isTail()) {
      outlet.pass(boundary, nowPs);
    } else {
      flow = new Flow(boundary.transfer());
      flows.put(flow.transfer, flow);
      start(flow, boundary, Math.max(nowPs, servedUntilPs));
    }
    remind();
  }

  /** Takes a short message that found the share busy: it goes on as a head and a tail. */
  void join(Put put, long transfer, long wirePs, long nowPs) {
    arrive(new Boundary(put.withoutBody(), transfer, wirePs), nowPs, nowPs);
    arrive(new Boundary(put, transfer, 0), nowPs, nowPs);
  }

  void due(long nowPs) {
    // A reminder is never withdrawn, so most that find another time here are stale.
    if (nowPs == reminderPs) {
      reminderPs = Long.MAX_VALUE;
      serveUntil(nowPs);
      remind();
    }
  }

  private void start(Flow flow, Boundary head, long atPs) {
    flow.doneAtService = service + head.trainPs();
    serving.add(flow);
    outlet.pass(head, atPs);
  }

  private void serveUntil(long nowPs) {
    while (!serving.isEmpty() && nextDonePs() <= nowPs) {
      servedUntilPs = nextDonePs();
      Flow flow = serving.remove();
      service = flow.doneAtService;
      Boundary next = flow.waiting.poll();
      if (next != null && !next.isTail()) {
        start(flow, next, nowPs);
      } else {
        flows.remove(flow.transfer);
        if (next != null) {
          outlet.pass(next, nowPs);
        }
      }
    }
    if (!serving.isEmpty() && nowPs > servedUntilPs) {
      long each = (nowPs - servedUntilPs) / serving.size();
      service += each;
      servedUntilPs += each * serving.size();
    }
  }

  private long nextDonePs() {
    long left = serving.element().doneAtService - service;
    return servedUntilPs + Math.min(left, Picos.NEVER / serving.size()) * serving.size();
  }

  private void remind() {
    if (!serving.isEmpty() && nextDonePs() < reminderPs) {
      reminderPs = nextDonePs();
      outlet.remindAt(reminderPs);
    }
  }
}
