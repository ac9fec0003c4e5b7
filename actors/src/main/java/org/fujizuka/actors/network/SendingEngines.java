package org.fujizuka.actors.network;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import org.fujizuka.actors.launch.ActorSlots;
import org.fujizuka.actors.launch.PartitionContext;
import org.fujizuka.actors.statistics.Protocol;
import org.fujizuka.config.hardware.Network;
import org.fujizuka.config.hardware.UtofuCosts;
import org.fujizuka.config.units.Picos;
import org.fujizuka.kernel.Timeline;
import org.fujizuka.protocol.TniMessage;
import org.fujizuka.protocol.TniMessage.Boundary;
import org.fujizuka.protocol.TniMessage.Order;
import org.fujizuka.protocol.TniMessage.Put;
import org.fujizuka.protocol.UtofuMessage;
import org.jspecify.annotations.Nullable;

/**
 * The sending halves of a partition's TNIs of one number. Each sends one message at a time. The
 * time of a message of one train is reserved at once. A longer one may be held by its first link,
 * so later messages queue behind it. Every method works on the current node's.
 */
final class SendingEngines {
  /** The transmission gap that is as long as the packet before it. */
  private static final double GAP_OF_ONE_PACKET = 8;

  private record Waiting(int launch, Order order) {}

  /** What only a TNI that has sent a long message or a storage transfer has. */
  private static final class Backlog {
    /** When the last storage transfer that it was given has left. */
    long storageSentPs;

    /** The message of several trains that is leaving. */
    @Nullable Trains leaving;

    @Nullable Deque<Waiting> waiting;
  }

  private final PartitionContext context;
  private final Links links;
  private final int number;
  private final long[] freePs;

  /** Empty until a TNI needs one, so that short messages need not read it. */
  private @Nullable Backlog[] backlogs = new Backlog[0];

  SendingEngines(PartitionContext context, Links links, int number) {
    this.context = context;
    this.links = links;
    this.number = number;
    freePs = new long[context.timeline().nodes()];
  }

  int prefetch(int node) {
    return (int) freePs[node - context.timeline().firstNode()];
  }

  private @Nullable Backlog backlogIfAny() {
    return backlogs.length == 0 ? null : backlogs[context.timeline().ownNode()];
  }

  private Backlog backlog() {
    Backlog backlog = backlogIfAny();
    if (backlog == null) {
      backlog = new Backlog();
      backlogs = backlogs.length == 0 ? new Backlog[freePs.length] : backlogs;
      backlogs[context.timeline().ownNode()] = backlog;
    }
    return backlog;
  }

  private @Nullable Trains leaving() {
    Backlog backlog = backlogIfAny();
    return backlog == null ? null : backlog.leaving;
  }

  void send(Put put) {
    if (leaving() == null && context.network().isShort(put.bytes())) {
      count(put);
      Put routed = links.routed(put);
      setFree(put, sendShort(routed, nextStartPs(put)));
    } else {
      carryOut(new Order(put, 0, 0, null));
    }
  }

  void carryOut(Order order) {
    Put put = order.put();
    if (put != null) {
      count(put);
    }
    if (leaving() == null) {
      start(order);
    } else {
      Backlog backlog = backlog();
      backlog.waiting = backlog.waiting == null ? new ArrayDeque<>(2) : backlog.waiting;
      backlog.waiting.add(new Waiting(context.timeline().launch(), order));
    }
  }

  void hold(TniMessage.Hold hold) {
    Trains leaving = leaving();
    if (leaving != null) {
      leaving.share.hold(hold, context.timeline().nowPs());
    }
  }

  void trainDue() {
    Trains leaving = leaving();
    if (leaving != null) {
      leaving.share.trainDue(context.timeline().nowPs());
    }
  }

  private void count(Put put) {
    context
        .counters()
        .countSent(context.timeline().node(), put.bytes(), Protocol.of(requireNonNull(put.body())));
  }

  /** When the engine gets to a message. */
  private long nextStartPs(@Nullable Put put) {
    long nowPs = context.timeline().nowPs();
    Backlog backlog = backlogIfAny();
    if (backlog != null && backlog.storageSentPs > nowPs && put != null && !put.isStorage()) {
      context.counters().countInterference(backlog.storageSentPs - nowPs);
    }
    return Math.max(nowPs, freePs[context.timeline().ownNode()]);
  }

  private void setFree(@Nullable Put sent, long atPs) {
    long endPs = Math.min(atPs, Picos.NEVER);
    freePs[context.timeline().ownNode()] = endPs;
    if (sent != null && sent.isStorage()) {
      backlog().storageSentPs = endPs;
    }
  }

  private void start(Order order) {
    Put command = order.put();
    long startPs = nextStartPs(command);
    if (command == null) {
      finish(order, startPs, startPs);
      return;
    }
    Network network = context.network();
    long wirePs = network.wirePs(command.bytes());
    long endPs = startPs + wirePs + (long) (wirePs * (order.gap() / GAP_OF_ONE_PACKET));
    if (command.node() == context.timeline().node()) {
      // It passes the node's own router. The receiving engine takes it at the rate of a link.
      context
          .timeline()
          .post(ActorSlots.receiverOf(command), endPs - wirePs + network.hopPs(), command);
      finish(order, startPs, endPs);
      return;
    }
    Put put = links.routed(command);
    if (hasSeveralTrains(put)) {
      Trains leaving = new Trains(order, startPs);
      backlog().leaving = leaving;
      leaving.begin(put);
    } else if (network.isShort(put.bytes()) && order.gap() == 0) {
      finish(order, startPs, sendShort(put, startPs));
    } else {
      links.injectAsTrain(put, wirePs, startPs, endPs);
      finish(order, startPs, endPs);
    }
  }

  /** A file is cut into requests already, and each is one train. */
  private boolean hasSeveralTrains(Put put) {
    return put.bytes() > context.network().trainBytes(put.bytes())
        && !put.isStorage()
        && !context.isRemoved(context.timeline().launch())
        && !context.plan().singleTrains();
  }

  /** Returns when the message has left. */
  private long sendShort(Put put, long startPs) {
    long wirePs = context.network().wirePs(put.bytes());
    Buses buses = links.buses();
    if (buses == null) {
      links.inject(put, wirePs, startPs);
    } else {
      buses.send(put, wirePs, startPs);
    }
    return startPs + wirePs;
  }

  private void finish(Order order, long startPs, long endPs) {
    UtofuMessage.Sent sent = order.sent();
    if (sent == null) {
      setFree(order.put(), endPs);
    } else {
      UtofuCosts costs = context.machine().utofu();
      context.postToRank(order.rankIndex(), endPs + Math.max(1, costs.writePs()), sent);
      setFree(null, Math.max(endPs, startPs + costs.orderPs()));
    }
  }

  /** Goes on after the message that was leaving. */
  private void startWaiting() {
    Backlog backlog = backlog();
    backlog.leaving = null;
    while (backlog.leaving == null && backlog.waiting != null && !backlog.waiting.isEmpty()) {
      Waiting next = backlog.waiting.remove();
      context.timeline().switchLaunch(next.launch());
      start(next.order());
    }
  }

  /** A message that leaves train by train, at the pace that its first link allows. */
  private final class Trains implements RateShare.Outlet {
    final RateShare share;
    private final Order order;
    private final long startPs;

    Trains(Order order, long startPs) {
      this.order = order;
      this.startPs = startPs;
      share = new RateShare(this, 1 + order.gap() / GAP_OF_ONE_PACKET, RateShare.NO_BUFFER);
    }

    /** Queues a boundary before each train and one after the last. */
    void begin(Put put) {
      Network network = context.network();
      Timeline timeline = context.timeline();
      long transfer = timeline.nextOrder();
      long trainBytes = network.trainBytes(put.bytes());
      Put head = put.withoutBody();
      for (long left = put.bytes(); left > 0; left -= trainBytes) {
        long trainPs = network.wirePs(Math.min(left, trainBytes));
        share.arrive(
            new Boundary(head, timeline.launch(), transfer, trainPs), 0, timeline.nowPs(), startPs);
      }
      share.arrive(new Boundary(put, timeline.launch(), transfer, 0), 0, timeline.nowPs(), startPs);
    }

    @Override
    public void pass(Boundary boundary, float hold, long atPs) {
      int current = context.timeline().switchLaunch(boundary.launch());
      if (boundary.isTail()) {
        links.inject(boundary, atPs);
        finish(order, startPs, atPs);
        startWaiting();
      } else {
        links.inject(boundary.cameFrom(Upstream.tni(number), hold), atPs);
      }
      context.timeline().switchLaunch(current);
    }

    @Override
    public void remindAt(long atPs) {
      context.timeline().post(ActorSlots.tni(number), atPs, TniMessage.TrainDue.SENDING);
    }
  }
}
