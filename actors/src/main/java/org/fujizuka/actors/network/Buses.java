package org.fujizuka.actors.network;

import java.util.function.ObjLongConsumer;
import org.fujizuka.config.hardware.Network;
import org.fujizuka.kernel.Timeline;
import org.fujizuka.protocol.TniMessage.Boundary;
import org.fujizuka.protocol.TniMessage.Put;
import org.jspecify.annotations.Nullable;

/**
 * The bus between each node's memory and its TNIs, on a machine where that is slower than the TNIs
 * together. Each direction is shared like a link. Every method works on the current node's bus.
 */
final class Buses {
  /** The two directions take the place of a port in a {@link LinkEvent#AT_PORT}. */
  static final int OUTWARDS = 0x100;

  private static final int INWARDS = OUTWARDS + 1;

  private final double scale;
  private final Timeline timeline;
  private final Links links;

  /** When each direction of each bus has carried the short messages that it has taken. */
  private final long[] freePs;

  private final @Nullable RateShare[] shares;

  Buses(Network network, Timeline timeline, Links links) {
    this.timeline = timeline;
    this.links = links;
    scale = network.busShare();
    freePs = new long[2 * timeline.nodes()];
    shares = new RateShare[2 * timeline.nodes()];
  }

  private int bus(int direction) {
    return 2 * timeline.ownNode() + direction - OUTWARDS;
  }

  /** Takes a short message from a TNI, now or later. */
  void send(Put put, long wirePs, long atPs) {
    int bus = bus(OUTWARDS);
    if (atPs == timeline.nowPs() && shares[bus] == null && put.via() == Put.DIRECTLY) {
      links.inject(put, wirePs, reserve(bus, wirePs));
    } else {
      links.injectAsTrain(put, wirePs, atPs, atPs + wirePs);
    }
  }

  void send(Boundary boundary) {
    arrive(
        OUTWARDS,
        boundary,
        (passed, atPs) -> {
          int current = timeline.switchLaunch(passed.launch());
          links.injectFromBus(passed, atPs);
          timeline.switchLaunch(current);
        });
  }

  /** Takes an arriving short message, whose last byte reaches its TNI at {@code completePs}. */
  void receive(Put put, long wirePs, long completePs, ReceivingEngines tni) {
    int bus = bus(INWARDS);
    RateShare share = shares[bus];
    if (share == null) {
      reserve(bus, wirePs);
      tni.deliver(put, Math.max(completePs, freePs[bus]));
    } else {
      share.join(put, timeline.launch(), timeline.nextOrder(), 0, wirePs, timeline.nowPs());
    }
  }

  /** Any TNI of a node can deliver any transfer, so the first that uses the bus does so for all. */
  void receive(Boundary boundary, ReceivingEngines tni) {
    arrive(INWARDS, boundary, tni::deliverIfTail);
  }

  /** Gives the whole bus to a short message, and returns when that starts. */
  private long reserve(int bus, long wirePs) {
    long startPs = Math.max(timeline.nowPs(), freePs[bus]);
    freePs[bus] = startPs + (long) Math.ceil(wirePs * scale);
    return startPs;
  }

  private void arrive(int direction, Boundary boundary, ObjLongConsumer<Boundary> onward) {
    int bus = bus(direction);
    RateShare share = shares[bus];
    if (share == null) {
      share = new RateShare(new BusEnd(direction, onward), scale, RateShare.NO_BUFFER);
      shares[bus] = share;
    }
    share.arrive(boundary, 0, timeline.nowPs(), freePs[bus]);
    shares[bus] = share.isBusy() ? share : null;
  }

  void trainDue(int direction) {
    int bus = bus(direction);
    RateShare share = shares[bus];
    if (share != null) {
      share.trainDue(timeline.nowPs());
      shares[bus] = share.isBusy() ? share : null;
    }
  }

  /** The far end of one direction of a bus. */
  private final class BusEnd implements RateShare.Outlet {
    private final int direction;
    private final ObjLongConsumer<Boundary> onward;

    BusEnd(int direction, ObjLongConsumer<Boundary> onward) {
      this.direction = direction;
      this.onward = onward;
    }

    @Override
    public void pass(Boundary boundary, float hold, long atPs) {
      onward.accept(boundary, atPs);
    }

    @Override
    public void remindAt(long atPs) {
      timeline.schedule(LinkEvent.AT_PORT, direction, atPs, null);
    }
  }
}
