package org.fujizuka.actors.gate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fujizuka.actors.Bench;
import org.fujizuka.actors.launch.ActorSlots;
import org.fujizuka.config.mpi.Gates;
import org.fujizuka.protocol.GateMessage;
import org.fujizuka.protocol.GateMessage.Relay;
import org.fujizuka.protocol.GateMessage.Role;
import org.fujizuka.protocol.GateMessage.Wiring;
import org.fujizuka.protocol.PeerMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GateTest {
  private static final long NETWORK = 7;

  /** A result as it reaches a rank. */
  private record Output(long atPs, String value) {}

  private final Bench bench = new Bench();
  private final Gates gates = bench.machine.gates();
  private final long hopPs = bench.network.hopPs();
  private final long inAndOutPs = bench.network.tniSendPs() + bench.network.tniReceivePs();
  private int tickets;

  private void enter(int node, int rankIndex, long atPs, String operand, Wiring wiring) {
    bench.post(
        node,
        ActorSlots.GATE,
        atPs + bench.network.tniSendPs(),
        new GateMessage.Input(NETWORK, rankIndex, tickets++, Bench.operand(operand), wiring, null));
  }

  /** Returns the answer to each input. */
  private Output[] run() {
    Output[] outputs = new Output[tickets];
    Map<Integer, GateActor> actors = new HashMap<>();
    bench.run(
        delivery -> {
          if (delivery.message() instanceof PeerMessage.GateOutput output) {
            outputs[output.ticket()] = new Output(delivery.atPs(), output.result().operation());
          } else {
            actors
                .computeIfAbsent(
                    delivery.node(), _ -> new GateActor(bench.context, bench.links, NETWORK))
                .onMessage(GateActor.unwrap(delivery.message()));
          }
        });
    return outputs;
  }

  private static Wiring oneRank(Relay... relays) {
    return new Wiring(1, 0, 0, List.of(relays));
  }

  /** Nodes 0, 12, 24 and 36 exchange with the one that is one hop away, and then two. */
  private void enterButterfly(long... atPs) {
    for (int i = 0; i < 4; i++) {
      Wiring wiring =
          oneRank(
              new Relay(0, 12 * (i ^ 1), Role.EXCHANGE), new Relay(1, 12 * (i ^ 2), Role.EXCHANGE));
      enter(12 * i, 0, atPs[i], "abcd".substring(i, i + 1), wiring);
    }
  }

  @Test
  void theManualsFourNodesTakeThreeHopsAndTwoRelaysAndCombineInOneOrder() {
    enterButterfly(0, 0, 0, 0);
    long expectedNanos = 200 + (80 + 50) + (2 * 80 + 50) + 188;
    assertThat(run()).containsOnly(new Output(1_000 * expectedNanos, "((a b) (c d))"));
  }

  @Test
  void theResultSpreadsFromTheLastNodeToEnter() {
    long latePs = 1_000_000;
    enterButterfly(latePs, 0, 0, 0);
    long basePs = latePs + inAndOutPs + 2 * gates.relayPs();
    // The second signals of nodes 0 and 12 reach the link from 12 to 24 together, so one waits.
    long waitPs = bench.network.wirePs(gates.operandBytes());
    assertThat(run())
        .extracting(Output::atPs)
        .containsExactly(basePs, basePs + hopPs, basePs + 2 * hopPs, basePs + 3 * hopPs + waitPs);
  }

  @Test
  void aNodesRanksAreCombinedByIndexOnceAllAreIn() {
    enter(0, 1, 0, "b", new Wiring(2, 1, 1, List.of()));
    enter(0, 0, 5_000, "a", null);
    assertThat(run()).containsOnly(new Output(5_000 + inAndOutPs + 2 * gates.relayPs(), "(a b)"));
  }

  @Test
  void aNodeOutsideTheButterflySendsItsOperandAndAdoptsTheResult() {
    enter(0, 0, 0, "a", oneRank(new Relay(0, 12, Role.SEND), new Relay(1, 12, Role.ADOPT)));
    enter(12, 0, 0, "b", oneRank(new Relay(0, 0, Role.ABSORB), new Relay(1, 0, Role.SEND)));
    long stagePs = hopPs + gates.relayPs();
    assertThat(run())
        .containsExactly(
            new Output(inAndOutPs + 2 * stagePs, "(a b)"),
            new Output(inAndOutPs + stagePs, "(a b)"));
  }

  @Test
  void aSignalOfTheNextRoundWaitsForThatRound() {
    enter(0, 0, 0, "a", oneRank(new Relay(0, 12, Role.SEND)));
    enter(0, 0, 1_000_000, "c", null);
    enter(12, 0, 2_000_000, "b", oneRank(new Relay(0, 0, Role.ABSORB)));
    enter(12, 0, 3_000_000, "d", null);
    assertThat(run()).extracting(Output::value).endsWith("(a b)", "(c d)");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 17, 32, 33})
  void aTniHoldsAsManyNetworksAsBothItsKindsOfGateAllow(int relays) {
    int tnis = bench.network.tnis();
    GatePool pool = new GatePool(gates, tnis);
    int granted = 0;
    while (pool.reserve(0, granted, relays)) {
      granted++;
    }
    assertThat(granted).isEqualTo(tnis * Math.min(gates.inputGates(), gates.relayGates() / relays));
    pool.release(0, 0);
    assertThat(pool.reserve(0, granted, relays)).isEqualTo(granted > 0);
  }
}
