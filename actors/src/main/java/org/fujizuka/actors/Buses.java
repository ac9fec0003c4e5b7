package org.fujizuka.actors;

import java.util.function.ObjLongConsumer;
import org.fujizuka.config.hardware.Network;
import org.fujizuka.protocol.TniMessage.Boundary;
import org.fujizuka.protocol.TniMessage.Put;
import org.jspecify.annotations.Nullable;

/**
 * The way between each node's memory and its TNIs, where that is slower than they are together.
 * Each direction is shared like a link.
 */
final class Buses {
  /** In the place of a port, for the two directions' timers. */
  static final int OUTWARDS = 0x100;

  private static final int INWARDS = OUTWARDS + 1;

  private final double scale;
  private final Timeline timeline;
  private final Links links;
  private final int firstNode;

  /** When each has carried the short messages that it has taken. */
  private final long[] freePs;

  private final @Nullable RateShare[] shares;

  Buses(Network network, Timeline timeline, Links links, int firstNode, int nodes) {
    this.timeline = timeline;
    this.links = links;
    this.firstNode = firstNode;
    scale = network.busShare();
    freePs = new long[2 * nodes];
    shares = new RateShare[2 * nodes];
  }

  private int bus(int direction) {
    return 2 * (timeline.node() - firstNode) + direction - OUTWARDS;
  }

  /** A TNI of the node being handled starts to send a short message. */
  void send(Put put, long wirePs, long atPs) {
    int bus = bus(OUTWARDS);
    if (atPs == timeline.nowPs() && shares[bus] == null && put.via() == Put.DIRECTLY) {
      links.inject(put, wirePs, hold(bus, wirePs));
    } else {
      long transfer = timeline.nextOrder();
      links.inject(
          new Boundary(put.withoutBody(), timeline.tenant().number, transfer, wirePs), atPs);
      links.inject(new Boundary(put, timeline.tenant().number, transfer, 0), atPs + wirePs);
    }
  }

  void send(Boundary boundary) {
    arrive(
        OUTWARDS,
        boundary,
        (passed, atPs) -> {
          int handled = timeline.actFor(passed.launch());
          links.leave(passed, atPs);
          timeline.actFor(handled);
        });
  }

  /** A short message, which its TNI has whole at a time. */
  void receive(Put put, long wirePs, long wholePs, TniActor tni) {
    int bus = bus(INWARDS);
    RateShare share = shares[bus];
    if (share == null) {
      hold(bus, wirePs);
      tni.handOver(put, Math.max(wholePs, freePs[bus]));
    } else {
      share.join(put, timeline.tenant().number, timeline.nextOrder(), wirePs, timeline.nowPs());
    }
  }

  /** Landing is alike at all TNIs of a node, so the first that uses the bus does it for all. */
  void receive(Boundary boundary, TniActor tni) {
    arrive(INWARDS, boundary, tni::land);
  }

  /** Returns when the message starts. */
  private long hold(int bus, long wirePs) {
    long startPs = Math.max(timeline.nowPs(), freePs[bus]);
    freePs[bus] = startPs + (long) Math.ceil(wirePs * scale);
    return startPs;
  }

  private void arrive(int direction, Boundary boundary, ObjLongConsumer<Boundary> onward) {
    int bus = bus(direction);
    RateShare share = shares[bus];
    if (share == null) {
      share = new RateShare(new Exit(direction, onward), scale);
      shares[bus] = share;
    }
    share.arrive(boundary, timeline.nowPs(), freePs[bus]);
    shares[bus] = share.isBusy() ? share : null;
  }

  void due(int direction) {
    int bus = bus(direction);
    RateShare share = shares[bus];
    if (share != null) {
      share.due(timeline.nowPs());
      shares[bus] = share.isBusy() ? share : null;
    }
  }

  private final class Exit implements RateShare.Outlet {
    private final int direction;
    private final ObjLongConsumer<Boundary> onward;

    Exit(int direction, ObjLongConsumer<Boundary> onward) {
      this.direction = direction;
      this.onward = onward;
    }

    @Override
    public void pass(Boundary boundary, long atPs) {
      onward.accept(boundary, atPs);
    }

    @Override
    public void remindAt(long atPs) {
      timeline.schedule(Event.LINK_DUE, direction, atPs, null);
    }
  }
}
