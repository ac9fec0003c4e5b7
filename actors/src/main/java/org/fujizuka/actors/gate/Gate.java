package org.fujizuka.actors.gate;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import org.fujizuka.actors.launch.PartitionContext;
import org.fujizuka.actors.network.Links;
import org.fujizuka.actors.statistics.Protocol;
import org.fujizuka.config.mpi.Gates;
import org.fujizuka.config.units.Picos;
import org.fujizuka.protocol.GateMessage;
import org.fujizuka.protocol.GateMessage.Operand;
import org.fujizuka.protocol.GateMessage.Role;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.RankMessage;
import org.fujizuka.protocol.TniMessage.Put;
import org.fujizuka.protocol.recording.Stamp;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's input/output gate on one node, with its relay gates as stages. It takes an
 * operand from each of the node's ranks, exchanges signals with the gates of other nodes, and gives
 * the ranks the result. No processor takes part.
 */
final class Gate {
  private final PartitionContext context;
  private final Links links;
  private final long network;
  private final List<GateMessage.Input> inputs = new ArrayList<>(0);

  /** Signals whose relay gate has not been reached yet. */
  private final List<GateMessage.Signal> signals = new ArrayList<>(0);

  private GateMessage.@Nullable Wiring wiring;

  // The round under way: its result so far, the next relay gate, and when the result gets there.
  private @Nullable Operand value;
  private boolean oddRound;
  private int stage;
  private boolean sent;
  private long readyPs;
  private @Nullable Stamp stamp;

  Gate(PartitionContext context, Links links, long network) {
    this.context = context;
    this.links = links;
    this.network = network;
  }

  void receive(GateMessage.Input input) {
    inputs.add(input);
    stamp = Stamp.afterBoth(stamp, input.stamp());
    wiring = input.wiring() == null ? wiring : input.wiring();
    advanceIfAllRanksAreIn();
  }

  void receive(GateMessage.Signal signal) {
    signals.add(signal);
    context.counters().countReceived(context.timeline().node(), gates().operandBytes());
    advanceIfAllRanksAreIn();
  }

  private Gates gates() {
    return context.machine().gates();
  }

  private void advanceIfAllRanksAreIn() {
    if (wiring != null && inputs.size() == wiring.inputs()) {
      advance(wiring);
    }
  }

  private void advance(GateMessage.Wiring wired) {
    readyPs = Math.max(readyPs, context.timeline().nowPs());
    if (value == null) {
      inputs.sort(Comparator.comparingInt(GateMessage.Input::rankIndex));
      value =
          inputs.stream()
              .map(GateMessage.Input::operand)
              .reduce(context.plan().gateLogic())
              .orElseThrow();
      readyPs += wired.stagesIn() * gates().relayPs();
    }
    for (; stage < wired.relays().size(); stage++) {
      if (!pass(wired.relays().get(stage))) {
        return;
      }
      sent = false;
    }
    long outputPs =
        readyPs + wired.stagesOut() * gates().relayPs() + context.network().tniReceivePs();
    for (GateMessage.Input input : inputs) {
      PeerMessage output = new PeerMessage.GateOutput(input.ticket(), requireNonNull(value));
      context.postToRank(
          input.rankIndex(),
          outputPs,
          stamp == null ? output : new RankMessage.Stamped(output, stamp, Picos.NEVER));
    }
    inputs.clear();
    value = null;
    stamp = null;
    stage = 0;
    oddRound = !oddRound;
  }

  /** Takes the result through a relay gate. Returns false if that still waits for its partner. */
  private boolean pass(GateMessage.Relay relay) {
    Operand own = requireNonNull(value);
    if (!sent && (relay.role() == Role.SEND || relay.role() == Role.EXCHANGE)) {
      sent = true;
      send(relay, own);
    }
    if (relay.role() == Role.SEND) {
      return true;
    }
    for (int i = 0; i < signals.size(); i++) {
      if (signals.get(i).relay() == relay.number() && signals.get(i).oddRound() == oddRound) {
        stamp = Stamp.afterBoth(stamp, signals.get(i).stamp());
        Operand other = signals.remove(i).operand();
        BinaryOperator<Operand> logic = context.plan().gateLogic();
        // Both partners combine in one order, so that they round alike.
        value =
            relay.role() == Role.ADOPT
                ? other
                : relay.partnerNode() < context.timeline().node()
                    ? logic.apply(other, own)
                    : logic.apply(own, other);
        readyPs += gates().relayPs();
        return true;
      }
    }
    return false;
  }

  private void send(GateMessage.Relay relay, Operand operand) {
    int bytes = gates().operandBytes();
    Put put =
        new Put(
            relay.partnerNode(),
            Put.TO_GATE,
            0,
            Put.DIRECTLY,
            bytes,
            new GateMessage.Signal(network, oddRound, relay.number(), operand, stamp));
    links.inject(links.routed(put), context.network().wirePs(bytes), readyPs);
    context.counters().countSent(context.timeline().node(), bytes, Protocol.GATE);
  }
}
