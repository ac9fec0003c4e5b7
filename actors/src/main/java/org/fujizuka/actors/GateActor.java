package org.fujizuka.actors;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import org.fujizuka.actors.statistics.Protocol;
import org.fujizuka.config.mpi.Gates;
import org.fujizuka.protocol.GateMessage;
import org.fujizuka.protocol.GateMessage.Operand;
import org.fujizuka.protocol.GateMessage.Role;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.TniMessage.Put;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's input/output gate on one node, with its relay gates as stages. It takes an
 * operand from each of the node's ranks, trades signals with the gates of other nodes, and gives
 * the ranks the result. No processor takes part.
 */
final class GateActor extends ModelActor {
  private final long network;
  private final List<GateMessage.Input> inputs = new ArrayList<>(0);

  /** Signals whose relay gate has not been reached yet. */
  private final List<GateMessage.Signal> signals = new ArrayList<>(0);

  private GateMessage.@Nullable Wiring wiring;

  // The round under way: its result so far, the next relay gate, and when that gate gets it.
  private @Nullable Operand value;
  private boolean oddRound;
  private int stage;
  private boolean sent;
  private long readyPs;

  GateActor(Partition partition, long network) {
    super(partition);
    this.network = network;
  }

  @Override
  void onMessage(Message message) {
    if (message instanceof GateMessage.Input input) {
      inputs.add(input);
      wiring = input.wiring() == null ? wiring : input.wiring();
    } else {
      signals.add((GateMessage.Signal) message);
      partition.tally().received(partition.timeline().node(), gates().operandBytes());
    }
    if (wiring != null && inputs.size() == wiring.inputs()) {
      advance(wiring);
    }
  }

  private Gates gates() {
    return partition.plan().booking().machine().gates();
  }

  private void advance(GateMessage.Wiring set) {
    readyPs = Math.max(readyPs, partition.timeline().nowPs());
    if (value == null) {
      inputs.sort(Comparator.comparingInt(GateMessage.Input::rankIndex));
      value =
          inputs.stream()
              .map(GateMessage.Input::operand)
              .reduce(partition.plan().gateLogic())
              .orElseThrow();
      readyPs += set.stagesIn() * gates().relayPs();
    }
    for (; stage < set.relays().size(); stage++) {
      if (!pass(set.relays().get(stage))) {
        return;
      }
      sent = false;
    }
    long outputPs =
        readyPs + set.stagesOut() * gates().relayPs() + partition.network().tniReceivePs();
    for (GateMessage.Input input : inputs) {
      partition
          .timeline()
          .post(
              partition.plan().rankSlot(input.rankIndex()),
              outputPs,
              new PeerMessage.GateOutput(input.ticket(), requireNonNull(value)));
    }
    inputs.clear();
    value = null;
    stage = 0;
    oddRound = !oddRound;
  }

  /** Returns false if the gate still waits for its partner. */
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
        Operand other = signals.remove(i).operand();
        BinaryOperator<Operand> logic = partition.plan().gateLogic();
        // Both partners combine in one order, so that they round alike.
        value =
            relay.role() == Role.ADOPT
                ? other
                : relay.partnerNode() < partition.timeline().node()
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
            new GateMessage.Signal(network, oddRound, relay.number(), operand));
    partition
        .links()
        .inject(partition.links().routed(put), partition.network().wirePs(bytes), readyPs);
    partition.tally().sent(partition.timeline().node(), bytes, Protocol.GATE);
  }
}
