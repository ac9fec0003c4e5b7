package org.fujizuka.actors.network;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.fujizuka.actors.launch.ActorSlots;
import org.fujizuka.actors.launch.LaunchState;
import org.fujizuka.actors.launch.Neighbours;
import org.fujizuka.actors.launch.PartitionContext;
import org.fujizuka.actors.statistics.Recorder;
import org.fujizuka.config.torus.Routes;
import org.fujizuka.kernel.Event;
import org.fujizuka.kernel.Timeline;
import org.fujizuka.protocol.TniMessage.Boundary;
import org.fujizuka.protocol.TniMessage.Hold;
import org.fujizuka.protocol.TniMessage.Put;
import org.jspecify.annotations.Nullable;

/**
 * The outgoing links of a partition's nodes. Links are not actors: a short message's hop reads two
 * tables and writes one word. Only a link with a longer transfer on it has an object. Every method
 * works on the links of the current node.
 */
public final class Links {
  /** Marks a train that comes straight from a TNI, and must still cross its own node's bus. */
  private static final int FROM_TNI = 0;

  /** The times of so few links stay in the cache. */
  private static final int CACHED_LINKS = 1 << 14;

  private final PartitionContext context;
  private final Timeline timeline;
  private final @Nullable Detours detours;
  private final @Nullable Buses buses;
  private final IdleHops idleHops;
  private final long hopPs;
  private final long packetPs;
  private final long bufferPs;
  private final int firstNode;
  private final int nodes;
  private final int ports;

  /** When each link has sent the short messages that it has taken. */
  private final long[] freePs;

  private final @Nullable RateShare[] shares;
  private int liveShares;

  private final IntArrayList noted = new IntArrayList();

  public Links(PartitionContext context) {
    this.context = context;
    timeline = context.timeline();
    firstNode = timeline.firstNode();
    nodes = timeline.nodes();
    detours = context.platform().outages().isEmpty() ? null : new Detours(context);
    hopPs = context.network().hopPs();
    packetPs = context.network().packetPs();
    bufferPs = context.network().bufferPs();
    buses = context.network().busShare() == 0 ? null : new Buses(context.network(), timeline, this);
    ports = context.platform().routes().ports();
    freePs = new long[timeline.nodes() * ports];
    shares = new RateShare[timeline.nodes() * ports];
    idleHops = new IdleHops(context, this);
  }

  /** How many short messages are on their way with no event in the queue. */
  public int idleHops() {
    return idleHops.size();
  }

  public void advanceIdleHops() {
    idleHops.advance();
  }

  /** Handles any event that is not a delivery. */
  public void handle(long target, long order, long data, @Nullable Object message) {
    int slot = Event.slot(target);
    switch (Event.kind(target)) {
      case LinkEvent.SHORT_HOP -> shortHop(order, slot, data, requireNonNull(message));
      case LinkEvent.BOUNDARY_HOP -> boundaryHop(slot, (Boundary) requireNonNull(message));
      default -> atPort(slot, (Hold) message);
    }
  }

  /** Reads the share that a coming event, which is no delivery, will work on. */
  public int prefetch(long target, @Nullable Object message) {
    if (liveShares == 0 || Event.kind(target) == LinkEvent.SHORT_HOP) {
      return 0;
    }
    int port = Event.slot(target);
    if (message instanceof Boundary boundary) {
      if (boundary.put().via() != Put.DIRECTLY) {
        return 0;
      }
      port = firstPort(target, boundary.put());
    }
    RateShare share = port < ports ? shares[link(Event.node(target), port)] : null;
    return share == null ? port : share.prefetch();
  }

  /** Notes the first link of a put that is coming to its sending TNI. */
  void noteFirstLink(long target, Put put) {
    if (freePs.length > CACHED_LINKS) {
      noted.add(link(Event.node(target), firstPort(target, put)));
    }
  }

  private int firstPort(long target, Put put) {
    Routes routes = context.launch(Event.launch(target)).routes();
    return Routes.port(routes.step(Event.node(target), routes.address(put.node())));
  }

  /** Reads the links that have been noted. Only in so short a loop do many reads overlap. */
  public int prefetchNoted() {
    int read = 0;
    for (int at = 0; at < noted.size(); at++) {
      read += (int) freePs[noted.getInt(at)];
    }
    noted.clear();
    return read;
  }

  /** The same transfer, on a route that avoids the nodes that are down. */
  public Put routed(Put put) {
    return detours == null ? put : detours.around(put);
  }

  /** Starts a short message on its first link, now or later. */
  public void inject(Put put, long wirePs, long atPs) {
    if (put.via() != Put.DIRECTLY) {
      // A short hop never reads its message, so it could not see the detour.
      injectAsTrain(put, wirePs, atPs, atPs + wirePs);
      return;
    }
    long route = LinkEvent.route(context.launch().routes().address(put.node()), wirePs);
    int slot = ActorSlots.receiverOf(put);
    if (atPs == timeline.nowPs()) {
      shortHop(timeline.nextOrder(), slot, route, put);
    } else {
      timeline.send(
          atPs,
          timeline.nextOrder(),
          Event.target(timeline.node(), LinkEvent.SHORT_HOP, slot),
          route,
          put);
    }
  }

  /** Sends a message as the head and the tail of one train. */
  public void injectAsTrain(Put put, long wirePs, long headPs, long tailPs) {
    long transfer = timeline.nextOrder();
    inject(new Boundary(put.withoutBody(), timeline.launch(), transfer, wirePs), headPs);
    inject(new Boundary(put, timeline.launch(), transfer, 0), tailPs);
  }

  /** Takes a boundary from a TNI, now or later. */
  void inject(Boundary boundary, long atPs) {
    if (atPs == timeline.nowPs()) {
      boundaryHop(FROM_TNI, boundary);
    } else {
      timeline.schedule(LinkEvent.BOUNDARY_HOP, FROM_TNI, atPs, boundary);
    }
  }

  /** Takes a boundary that has passed the node's bus. */
  void injectFromBus(Boundary boundary, long atPs) {
    if (atPs == timeline.nowPs()) {
      enterLink(boundary);
    } else {
      timeline.schedule(
          LinkEvent.BOUNDARY_HOP, ActorSlots.receiverOf(boundary.put()), atPs, boundary);
    }
  }

  /** Null if only the TNIs and the links limit a node's rate. */
  @Nullable Buses buses() {
    return buses;
  }

  private void shortHop(long order, int slot, long route, Object put) {
    LaunchState launch = context.launch();
    int node = timeline.node();
    int step = launch.routes().step(node, LinkEvent.toAddress(route));
    int link = link(Routes.port(step));
    long wirePs = LinkEvent.wirePs(route);
    record(launch, node, Routes.port(step), timeline.nowPs(), wirePs);
    RateShare share = liveShares == 0 ? null : shares[link];
    long waitPs = 0;
    if (share != null && share.isBusy()) {
      if (!share.letsSlipIn(wirePs, packetPs)) {
        share.join(
            (Put) put, timeline.launch(), order, Routes.channel(step), wirePs, timeline.nowPs());
        return;
      }
      waitPs = share.slipIn(Routes.channel(step), wirePs);
    }
    // Its packets take turns with those of another job.
    waitPs += wirePs * otherTransfers(Routes.port(step));
    long arrivalPs = reserve(link, timeline.nowPs(), waitPs, wirePs) + hopPs;
    int next = Routes.next(node, step);
    boolean arrives = launch.routes().address(next) == LinkEvent.toAddress(route);
    long target = Event.target(next, arrives ? Event.DELIVERY : LinkEvent.SHORT_HOP, slot);
    if (arrives
        || launch.neighbours() != null
        || !idleHops.offer(arrivalPs, order, target, route, put)) {
      timeline.send(arrivalPs, order, target, route, put);
    }
  }

  /** Gives a link to a short message, once it is free and a wait is over. Returns when that is. */
  long reserve(int link, long atPs, long waitPs, long wirePs) {
    long startPs = Math.max(atPs, freePs[link]) + waitPs;
    freePs[link] = startPs + wirePs;
    return startPs;
  }

  long freePs(int link) {
    return freePs[link];
  }

  boolean isShared(int link) {
    return liveShares > 0 && shares[link] != null;
  }

  private void boundaryHop(int slot, Boundary boundary) {
    if (buses != null && slot == FROM_TNI) {
      buses.send(boundary);
    } else {
      enterLink(boundary);
    }
  }

  private void enterLink(Boundary arrived) {
    Boundary boundary = arrived.put().via() == timeline.node() ? arrived.pastVia() : arrived;
    Routes routes = context.launch().routes();
    Put put = boundary.put();
    int step =
        routes.step(
            timeline.node(), routes.address(put.via() == Put.DIRECTLY ? put.node() : put.via()));
    int link = link(Routes.port(step));
    record(
        context.launch(), timeline.node(), Routes.port(step), timeline.nowPs(), boundary.trainPs());
    RateShare share = shares[link];
    if (share == null) {
      share =
          new RateShare(
              new LinkEnd(Routes.port(step), Routes.next(timeline.node(), step)), 1, bufferPs);
      shares[link] = share;
      liveShares++;
    }
    // A detour's first leg breaks the order of the axes, so it keeps apart from routes' last legs.
    int channel = put.via() == Put.DIRECTLY ? Routes.channel(step) : 1;
    share.arrive(boundary, channel, timeline.nowPs(), freePs[link]);
    dropIfIdle(link, share);
  }

  private void atPort(int port, @Nullable Hold hold) {
    if (buses != null && port >= Buses.OUTWARDS) {
      buses.trainDue(port);
      return;
    }
    int link = link(port);
    RateShare share = shares[link];
    if (share == null) {
      return;
    }
    if (hold == null) {
      share.trainDue(timeline.nowPs());
    } else {
      share.hold(hold, timeline.nowPs());
    }
    dropIfIdle(link, share);
  }

  private int otherTransfers(int port) {
    Neighbours neighbours = context.launch().neighbours();
    return neighbours == null ? 0 : neighbours.transfers(timeline.node(), port, timeline.nowPs());
  }

  private void dropIfIdle(int link, RateShare share) {
    if (!share.isBusy()) {
      shares[link] = null;
      liveShares--;
    }
  }

  void record(LaunchState launch, int node, int port, long atPs, long wirePs) {
    Recorder recorder = launch.recorder();
    if (recorder != null) {
      recorder.addLinkTime((node - firstNode) * ports + port, atPs, wirePs);
    }
  }

  private int link(int port) {
    return link(timeline.node(), port);
  }

  /**
   * Nodes take their turns in order and mostly use the same few ports, so those are kept together.
   */
  int link(int node, int port) {
    return port * nodes + node - firstNode;
  }

  /** The far end of one shared link. */
  private final class LinkEnd implements RateShare.Outlet {
    private final int port;
    private final int next;

    LinkEnd(int port, int next) {
      this.port = port;
      this.next = next;
    }

    @Override
    public void pass(Boundary boundary, float hold, long atPs) {
      Put put = boundary.put();
      int kind = next == put.node() ? Event.DELIVERY : LinkEvent.BOUNDARY_HOP;
      // Launches share links, so the boundary may belong to another than the current event's.
      int current = timeline.switchLaunch(boundary.launch());
      timeline.send(
          atPs + hopPs,
          timeline.nextOrder(),
          Event.target(next, kind, ActorSlots.receiverOf(put)),
          0,
          boundary.from() == Boundary.NOT_HELD
              ? boundary
              : boundary.cameFrom(Upstream.link(timeline.node(), port), hold));
      timeline.switchLaunch(current);
    }

    @Override
    public void remindAt(long atPs) {
      timeline.schedule(LinkEvent.AT_PORT, port, atPs, null);
    }

    @Override
    public void holdBack(int from, Hold hold) {
      Upstream.send(context, from, hold);
    }

    @Override
    public int otherTransfers() {
      return Links.this.otherTransfers(port);
    }
  }
}
