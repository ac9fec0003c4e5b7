package org.fujizuka.actors.network;

import static java.util.Objects.requireNonNull;

import org.fujizuka.actors.launch.ActorSlots;
import org.fujizuka.actors.launch.PartitionContext;
import org.fujizuka.config.hardware.Network;
import org.fujizuka.kernel.Timeline;
import org.fujizuka.protocol.TniMessage;
import org.fujizuka.protocol.TniMessage.Boundary;
import org.fujizuka.protocol.TniMessage.Put;
import org.fujizuka.protocol.UtofuMessage;
import org.jspecify.annotations.Nullable;

/**
 * The receiving halves of a partition's TNIs of one number. Each is shared by what arrives, like
 * one more link, and hands each complete message to its rank or storage server. Every method works
 * on the current node's.
 */
final class ReceivingEngines implements RateShare.Outlet {
  private final PartitionContext context;
  private final Links links;
  private final int slot;
  private final long[] freePs;

  /** Empty until a long transfer arrives, so that short messages need not read it. */
  private @Nullable RateShare[] shares = new RateShare[0];

  ReceivingEngines(PartitionContext context, Links links, int number) {
    this.context = context;
    this.links = links;
    slot = ActorSlots.tni(number);
    freePs = new long[context.timeline().nodes()];
  }

  int prefetch(int node) {
    return (int) freePs[node - context.timeline().firstNode()];
  }

  /** Takes the head of a short message. */
  void receive(Put put) {
    Timeline timeline = context.timeline();
    long wirePs = context.network().wirePs(put.bytes());
    long waitPs = 0;
    int own = timeline.ownNode();
    RateShare share = shares.length == 0 ? null : shares[own];
    if (share != null && share.isBusy()) {
      if (!share.letsSlipIn(wirePs, context.network().packetPs())) {
        share.join(put, timeline.launch(), timeline.nextOrder(), 0, wirePs, timeline.nowPs());
        return;
      }
      waitPs = share.slipIn(0, wirePs);
    }
    freePs[own] = Math.max(timeline.nowPs(), freePs[own]) + waitPs + wirePs;
    Buses buses = links.buses();
    if (buses == null) {
      deliver(put, freePs[own]);
    } else {
      buses.receive(put, wirePs, freePs[own], this);
    }
  }

  void receive(Boundary boundary) {
    share().arrive(boundary, 0, context.timeline().nowPs(), freePs[context.timeline().ownNode()]);
  }

  void trainDue() {
    share().trainDue(context.timeline().nowPs());
  }

  private RateShare share() {
    if (shares.length == 0) {
      shares = new RateShare[freePs.length];
    }
    RateShare share = shares[context.timeline().ownNode()];
    if (share == null) {
      share = new RateShare(this, 1, context.network().bufferPs());
      shares[context.timeline().ownNode()] = share;
    }
    return share;
  }

  @Override
  public void pass(Boundary boundary, float hold, long atPs) {
    Buses buses = links.buses();
    if (buses == null) {
      deliverIfTail(boundary, atPs);
    } else {
      buses.receive(boundary, this);
    }
  }

  @Override
  public void remindAt(long atPs) {
    context.timeline().post(slot, atPs, TniMessage.TrainDue.RECEIVING);
  }

  @Override
  public void holdBack(int from, TniMessage.Hold hold) {
    Upstream.send(context, from, hold);
  }

  void deliverIfTail(Boundary boundary, long atPs) {
    if (boundary.isTail()) {
      int current = context.timeline().switchLaunch(boundary.launch());
      deliver(boundary.put(), atPs);
      if (boundary.lostPs() > 0) {
        context.counters().countInterference(boundary.lostPs());
      }
      context.timeline().switchLaunch(current);
    }
  }

  /** The time until a core sees what uTofu has brought. MPI's own constants include that. */
  private long writePs(Put put) {
    boolean writes =
        put.body() instanceof UtofuMessage.Reply
            || (put.body() instanceof UtofuMessage.Access access && access.data() != null);
    return writes ? context.machine().utofu().writePs() : 0;
  }

  /** Hands on a message whose last byte arrives at {@code completePs}. */
  void deliver(Put put, long completePs) {
    Timeline timeline = context.timeline();
    Network network = context.network();
    timeline.post(
        put.isStorage()
            ? ActorSlots.server(put.rankIndex())
            : ActorSlots.rank(network, put.rankIndex()),
        completePs + network.tniReceivePs() + writePs(put),
        requireNonNull(put.body()));
    context.counters().countReceived(timeline.node(), put.bytes());
  }
}
