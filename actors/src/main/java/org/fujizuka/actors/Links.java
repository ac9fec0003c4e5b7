package org.fujizuka.actors;

import org.fujizuka.actors.launch.Platform;
import org.fujizuka.config.torus.Routes;
import org.fujizuka.protocol.TniMessage.Boundary;
import org.fujizuka.protocol.TniMessage.Put;
import org.jspecify.annotations.Nullable;

/**
 * The outgoing links of a partition's nodes. Links are not actors: a short message's hop reads two
 * tables and writes one word. Only a link with a longer transfer on it has an object.
 */
final class Links {
  /** The slot of a boundary that has yet to leave its node. */
  private static final int FROM_TNI = 0;

  private final Timeline timeline;
  private final @Nullable Detours detours;
  private final @Nullable Buses buses;
  private final long hopPs;
  private final int firstNode;
  private final int ports;

  /** When each link has sent the short messages that it has taken. */
  private final long[] freePs;

  private final @Nullable RateShare[] shares;
  private int liveShares;

  Links(Platform ground, Timeline timeline, int firstNode, int nodes) {
    this.timeline = timeline;
    this.firstNode = firstNode;
    detours = ground.outages().isEmpty() ? null : new Detours(ground, timeline);
    hopPs = ground.windowPs();
    buses =
        ground.machine().network().busShare() == 0
            ? null
            : new Buses(ground.machine().network(), timeline, this, firstNode, nodes);
    ports = ground.routes().ports();
    freePs = new long[nodes * ports];
    shares = new RateShare[nodes * ports];
  }

  /** What the node being handled is about to send, by a way that avoids the nodes that are down. */
  Put routed(Put put) {
    return detours == null ? put : detours.around(put);
  }

  /** A TNI or a gate of the node being handled starts to send a short message. */
  void inject(Put put, long wirePs, long atPs) {
    if (detours != null && put.via() != Put.DIRECTLY) {
      // Only a boundary looks at its message on the way.
      long transfer = timeline.nextOrder();
      inject(new Boundary(put.withoutBody(), timeline.tenant().number, transfer, wirePs), atPs);
      inject(new Boundary(put, timeline.tenant().number, transfer, 0), atPs + wirePs);
      return;
    }
    long route = Event.route(timeline.tenant().routes.address(put.node()), wirePs);
    int slot = LaunchPlan.receiverSlot(put);
    if (atPs == timeline.nowPs()) {
      shortHop(timeline.nextOrder(), slot, route, put);
    } else {
      timeline.cross(
          atPs,
          timeline.nextOrder(),
          Event.target(timeline.node(), Event.SHORT_HOP, slot),
          route,
          put);
    }
  }

  /** A TNI of the node being handled reaches a boundary between two trains. */
  void inject(Boundary boundary, long atPs) {
    if (atPs == timeline.nowPs()) {
      boundaryHop(FROM_TNI, boundary);
    } else {
      timeline.schedule(Event.BOUNDARY_HOP, FROM_TNI, atPs, boundary);
    }
  }

  /** A boundary has passed its node's bus. */
  void leave(Boundary boundary, long atPs) {
    if (atPs == timeline.nowPs()) {
      boundaryHop(boundary);
    } else {
      timeline.schedule(
          Event.BOUNDARY_HOP, LaunchPlan.receiverSlot(boundary.put()), atPs, boundary);
    }
  }

  /** Null if only the TNIs and the links limit a node's rate. */
  @Nullable Buses buses() {
    return buses;
  }

  void boundaryHop(int slot, Boundary boundary) {
    if (buses != null && slot == FROM_TNI) {
      buses.send(boundary);
    } else {
      boundaryHop(boundary);
    }
  }

  void shortHop(long order, int slot, long route, Object put) {
    Routes routes = timeline.tenant().routes;
    int node = timeline.node();
    int step = routes.step(node, Event.toAddress(route));
    int link = link(Routes.port(step));
    record(link, Event.wirePs(route));
    RateShare share = liveShares == 0 ? null : shares[link];
    if (share != null && share.isBusy()) {
      share.join((Put) put, timeline.tenant().number, order, Event.wirePs(route), timeline.nowPs());
      return;
    }
    long startPs = Math.max(timeline.nowPs(), freePs[link]);
    freePs[link] = startPs + Event.wirePs(route);
    int next = Routes.next(node, step);
    int kind = routes.address(next) == Event.toAddress(route) ? Event.DELIVERY : Event.SHORT_HOP;
    timeline.cross(startPs + hopPs, order, Event.target(next, kind, slot), route, put);
  }

  private void boundaryHop(Boundary arrived) {
    Boundary boundary =
        arrived.put().via() == timeline.node()
            ? new Boundary(
                arrived.put().pastVia(),
                arrived.launch(),
                arrived.transfer(),
                arrived.trainPs(),
                arrived.lostPs())
            : arrived;
    Routes routes = timeline.tenant().routes;
    Put put = boundary.put();
    int step =
        routes.step(
            timeline.node(), routes.address(put.via() == Put.DIRECTLY ? put.node() : put.via()));
    int link = link(Routes.port(step));
    record(link, boundary.trainPs());
    RateShare share = shares[link];
    if (share == null) {
      share = new RateShare(new Wire(Routes.port(step), Routes.next(timeline.node(), step)));
      shares[link] = share;
      liveShares++;
    }
    share.arrive(boundary, timeline.nowPs(), freePs[link]);
    dropIfIdle(link, share);
  }

  void due(int port) {
    if (buses != null && port >= Buses.OUTWARDS) {
      buses.due(port);
      return;
    }
    int link = link(port);
    RateShare share = shares[link];
    if (share != null) {
      share.due(timeline.nowPs());
      dropIfIdle(link, share);
    }
  }

  private void dropIfIdle(int link, RateShare share) {
    if (!share.isBusy()) {
      shares[link] = null;
      liveShares--;
    }
  }

  private void record(int link, long wirePs) {
    Recorder recorder = timeline.tenant().recorder;
    if (recorder != null) {
      recorder.carried(link, wirePs);
    }
  }

  private int link(int port) {
    return (timeline.node() - firstNode) * ports + port;
  }

  /** The far end of one shared link. */
  private final class Wire implements RateShare.Outlet {
    private final int port;
    private final int next;

    Wire(int port, int next) {
      this.port = port;
      this.next = next;
    }

    @Override
    public void pass(Boundary boundary, long atPs) {
      Put put = boundary.put();
      int kind = next == put.node() ? Event.DELIVERY : Event.BOUNDARY_HOP;
      int handled = timeline.actFor(boundary.launch());
      timeline.cross(
          atPs + hopPs,
          timeline.nextOrder(),
          Event.target(next, kind, LaunchPlan.receiverSlot(put)),
          0,
          boundary);
      timeline.actFor(handled);
    }

    @Override
    public void remindAt(long atPs) {
      timeline.schedule(Event.LINK_DUE, port, atPs, null);
    }
  }
}
