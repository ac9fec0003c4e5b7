package org.fujizuka.actors;

import static java.util.Objects.requireNonNull;

import org.fujizuka.actors.statistics.Protocol;
import org.fujizuka.config.hardware.Network;
import org.fujizuka.config.units.Picos;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.TniMessage;
import org.fujizuka.protocol.TniMessage.Boundary;
import org.fujizuka.protocol.TniMessage.Put;
import org.jspecify.annotations.Nullable;

/**
 * A TNI. Its sending engine takes one message at a time and cuts it into trains. Its receiving
 * engine is shared by what arrives, like one more link, and hands each whole message to its rank.
 */
final class TniActor extends ModelActor implements RateShare.Outlet {
  private final int slot;
  private long sendFreePs;
  private long receiveFreePs;

  /** When the last storage transfer that it was given has left. */
  private long storageSentPs;

  private @Nullable RateShare share;

  TniActor(Partition partition, int slot) {
    super(partition);
    this.slot = slot;
  }

  @Override
  void onMessage(Message message) {
    Timeline timeline = partition.timeline();
    switch ((TniMessage) message) {
      case Put put -> {
        if (put.node() == timeline.node()) {
          onShortMessage(put, timeline);
        } else {
          onSend(partition.links().routed(put), timeline);
        }
      }
      case Boundary boundary -> share().arrive(boundary, timeline.nowPs(), receiveFreePs);
      case TniMessage.TrainDue _ -> share().due(timeline.nowPs());
    }
  }

  private void onSend(Put put, Timeline timeline) {
    Network network = partition.network();
    Links links = partition.links();
    long atPs = Math.max(timeline.nowPs(), sendFreePs);
    if (storageSentPs > timeline.nowPs() && !put.isStorage()) {
      partition.tally().hindered(storageSentPs - timeline.nowPs());
    }
    if (network.isShort(put.bytes())) {
      long wirePs = network.wirePs(put.bytes());
      Buses buses = links.buses();
      if (buses == null) {
        links.inject(put, wirePs, atPs);
      } else {
        buses.send(put, wirePs, atPs);
      }
      atPs += wirePs;
    } else {
      long transfer = timeline.nextOrder();
      Put head = put.withoutBody();
      // A file is cut into requests already, and each is one train.
      long trainBytes = put.isStorage() ? put.bytes() : network.trainBytes(put.bytes());
      for (long left = put.bytes(); left > 0; left -= trainBytes) {
        long trainPs = network.wirePs(Math.min(left, trainBytes));
        links.inject(new Boundary(head, timeline.tenant().number, transfer, trainPs), atPs);
        atPs += trainPs;
      }
      links.inject(new Boundary(put, timeline.tenant().number, transfer, 0), atPs);
    }
    sendFreePs = Math.min(atPs, Picos.NEVER);
    if (put.isStorage()) {
      storageSentPs = sendFreePs;
    }
    partition.tally().sent(timeline.node(), put.bytes(), Protocol.of(requireNonNull(put.body())));
  }

  private void onShortMessage(Put put, Timeline timeline) {
    long wirePs = partition.network().wirePs(put.bytes());
    if (share != null && share.isBusy()) {
      share.join(put, timeline.tenant().number, timeline.nextOrder(), wirePs, timeline.nowPs());
    } else {
      receiveFreePs = Math.max(timeline.nowPs(), receiveFreePs) + wirePs;
      Buses buses = partition.links().buses();
      if (buses == null) {
        handOver(put, receiveFreePs);
      } else {
        buses.receive(put, wirePs, receiveFreePs, this);
      }
    }
  }

  private RateShare share() {
    if (share == null) {
      share = new RateShare(this);
    }
    return share;
  }

  /** A whole message has come. */
  void handOver(Put put, long wholePs) {
    Timeline timeline = partition.timeline();
    timeline.post(
        put.isStorage()
            ? LaunchPlan.serverSlot(put.rankIndex())
            : LaunchPlan.tniSlot(partition.network().tnis()) + put.rankIndex(),
        wholePs + partition.network().tniReceivePs(),
        requireNonNull(put.body()));
    partition.tally().received(timeline.node(), put.bytes());
  }

  @Override
  public void pass(Boundary boundary, long atPs) {
    Buses buses = partition.links().buses();
    if (buses == null) {
      land(boundary, atPs);
    } else {
      buses.receive(boundary, this);
    }
  }

  void land(Boundary boundary, long atPs) {
    if (boundary.isTail()) {
      int handled = partition.timeline().actFor(boundary.launch());
      handOver(boundary.put(), atPs);
      if (boundary.lostPs() > 0) {
        partition.tally().hindered(boundary.lostPs());
      }
      partition.timeline().actFor(handled);
    }
  }

  @Override
  public void remindAt(long atPs) {
    partition.timeline().post(slot, atPs, new TniMessage.TrainDue());
  }
}
