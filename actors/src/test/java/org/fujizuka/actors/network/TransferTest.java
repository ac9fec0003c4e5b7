package org.fujizuka.actors.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.assertj.core.data.Offset;
import org.fujizuka.actors.Bench;
import org.fujizuka.actors.launch.ActorSlots;
import org.fujizuka.actors.server.Server;
import org.fujizuka.config.Machine;
import org.fujizuka.config.hardware.Network;
import org.fujizuka.config.mpi.AlgorithmNames;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.StorageMessage;
import org.fujizuka.protocol.TniMessage;
import org.fujizuka.protocol.TniMessage.Put;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.result.StorageInterference;
import org.fujizuka.protocol.run.Outage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The times of transfers through TNIs, links and buses. Every put is issued at time 0. */
class TransferTest {
  private static final long MIB = 1 << 20;

  /** Each train's time, and each share of it, is rounded to a picosecond. */
  private static final Offset<Long> ROUNDING = within(200L);

  private Bench bench = new Bench();
  private final List<Long> trainsPs = new ArrayList<>();
  private int puts;

  private void put(int from, int fromTni, int to, int toTni, long bytes) {
    put(from, fromTni, new Put(to, toTni, 0, Put.DIRECTLY, bytes, new PeerMessage.Landed(puts++)));
  }

  private void put(int from, int fromTni, Put put) {
    bench.post(from, ActorSlots.tni(fromTni), bench.network.tniSendPs(), put);
  }

  /** Returns when each put reached its rank. */
  private long[] run() {
    long[] arrivalsPs = new long[puts];
    Map<Integer, TniActor> tnis = new HashMap<>();
    bench.run(
        delivery -> {
          if (delivery.message() instanceof PeerMessage.Landed put) {
            arrivalsPs[put.ticket()] = delivery.atPs();
          } else if (delivery.message() instanceof TniMessage message) {
            if (message instanceof TniMessage.Boundary boundary && !boundary.isTail()) {
              trainsPs.add(boundary.trainPs());
            }
            int number = delivery.slot() - ActorSlots.tni(0);
            tnis.computeIfAbsent(number, _ -> new TniActor(bench.context, bench.links, number))
                .onMessage(message);
          }
        });
    return arrivalsPs;
  }

  private long latencyPs(int hops) {
    return bench.network.tniSendPs() + hops * bench.network.hopPs() + bench.network.tniReceivePs();
  }

  /** The payload and each packet's overhead, at the rate of a link. */
  private long wirePs(long bytes) {
    Network network = bench.network;
    long packets = Math.ceilDiv(bytes, network.packetBytes());
    return (long)
        Math.ceil((bytes + packets * network.packetOverheadBytes()) * network.psPerByte());
  }

  @ParameterizedTest
  @CsvSource({"12, 1", "24, 2", "36, 3", "37, 4"})
  void eachHopAddsItsLatencyAndTheWireTimeIsPaidOnce(int to, int hops) {
    put(0, 0, to, 0, 8);
    assertThat(run()).containsExactly(latencyPs(hops) + wirePs(8));
  }

  @Test
  void theManualsEightBytesTake490Nanoseconds() {
    put(0, 0, 12, 0, 8);
    assertThat(run()[0] / 1e3).isCloseTo(200 + 80 + (8 + 140) / 6.8 + 188, within(0.001));
  }

  @Test
  void theManualsMebibyteCrossesThreeHopsIn16Trains() {
    put(0, 0, 36, 0, MIB);
    assertThat(run()[0] / 1e3)
        .isCloseTo(200 + 3 * 80 + (MIB + 547 * 140) / 6.8 + 188, within(0.02));
    long trainBytes = 35 * 1920;
    assertThat(trainsPs).hasSize(16).endsWith(wirePs(MIB - 15 * trainBytes));
    assertThat(trainsPs.subList(0, 15)).containsOnly(wirePs(trainBytes));
  }

  @ParameterizedTest
  @CsvSource({"4, 0", "5, 2", "64, 16", "65, 13", "1000000, 16"})
  void aMessageOfOverFourPacketsIsCutIntoAtMost16Trains(long packets, int trains) {
    long bytes = packets * bench.network.packetBytes();
    put(0, 0, 12, 0, bytes);
    assertThat(run()[0]).isCloseTo(latencyPs(1) + wirePs(bytes), ROUNDING);
    assertThat(trainsPs).hasSize(trains);
  }

  @Test
  void aTniSendsOneMessageAtATime() {
    put(12, 0, 0, 0, MIB);
    put(12, 0, 24, 0, 8);
    assertThat(run()[1]).isCloseTo(wirePs(MIB) + latencyPs(1) + wirePs(8), ROUNDING);
  }

  @Test
  void twoTnisOnTwoLinksDoNotDelayEachOther() {
    put(12, 0, 0, 0, MIB);
    put(12, 1, 24, 0, MIB);
    for (long arrivalPs : run()) {
      assertThat(arrivalPs).isCloseTo(latencyPs(1) + wirePs(MIB), ROUNDING);
    }
  }

  @Test
  void shortMessagesOnOneLinkFollowEachOtherWhole() {
    put(0, 0, 12, 0, 1_000);
    put(0, 1, 12, 1, 2_000);
    assertThat(run())
        .containsExactly(
            latencyPs(1) + wirePs(1_000), latencyPs(1) + wirePs(1_000) + wirePs(2_000));
  }

  @Test
  void theManualsTwoMebibytesOnOneLinkEachGetHalfItsRate() {
    put(0, 0, 12, 0, MIB);
    put(0, 1, 12, 1, MIB);
    for (long arrivalPs : run()) {
      assertThat(arrivalPs).isCloseTo(latencyPs(1) + 2 * wirePs(MIB), ROUNDING);
    }
  }

  @Test
  void theLongerOfTwoTransfersGetsTheWholeLinkOnceTheShorterIsThrough() {
    put(0, 0, 12, 0, MIB);
    put(0, 1, 12, 1, 3 * MIB);
    long[] arrivalsPs = run();
    assertThat(arrivalsPs[0]).isCloseTo(latencyPs(1) + 2 * wirePs(MIB), ROUNDING);
    assertThat(arrivalsPs[1]).isCloseTo(latencyPs(1) + wirePs(MIB) + wirePs(3 * MIB), ROUNDING);
  }

  @Test
  void aShortMessageSharesABusyLinkAndDoesNotWaitForIt() {
    put(0, 0, 12, 0, MIB);
    put(0, 1, 12, 1, 8);
    assertThat(run()[1]).isCloseTo(latencyPs(1) + 2 * wirePs(8), ROUNDING);
  }

  @Test
  void aSinglePacketWaitsForEachFlowAndDelaysThemByItsOwnWireTime() {
    put(0, 0, 12, 0, MIB);
    put(0, 1, 12, 1, MIB);
    put(0, 2, 12, 2, 1_000);
    long[] arrivalsPs = run();
    assertThat(arrivalsPs[2]).isCloseTo(latencyPs(1) + 3 * wirePs(1_000), ROUNDING);
    assertThat(arrivalsPs[0]).isCloseTo(latencyPs(1) + 2 * wirePs(MIB) + wirePs(1_000), ROUNDING);
  }

  @Test
  void transfersFromTwoLinksShareTheTniThatReceivesThem() {
    put(0, 0, 12, 0, MIB);
    put(24, 0, 12, 0, MIB);
    for (long arrivalPs : run()) {
      assertThat(arrivalPs).isCloseTo(latencyPs(1) + 2 * wirePs(MIB), ROUNDING);
    }
  }

  /** Four nodes, of which node 0 is two hops away, send 16 trains each to one TNI of node 24. */
  private long startIncast() {
    long trainBytes = 64 * 1920;
    for (int sender : new int[] {0, 36, 25, 26}) {
      put(sender, 0, 24, 0, 16 * trainBytes);
    }
    return trainBytes;
  }

  /**
   * The flow shares only the link from node 0 to 12. It gets half of that until the incast's first
   * train has passed, and from then on a quarter, like the incast's own flows.
   */
  @Test
  void theManualsIncastSlowsAFlowThatSharesNoDestinationWithIt() {
    long trainBytes = startIncast();
    put(0, 1, 12, 1, 8 * trainBytes);
    long[] arrivalsPs = run();

    long trainPs = wirePs(trainBytes);
    assertThat(arrivalsPs[4])
        .isCloseTo(latencyPs(1) + 2 * trainPs + 4 * 7 * trainPs, withinPercentage(0.5));
    assertThat(arrivalsPs[0]).isCloseTo(latencyPs(2) + 4 * 16 * trainPs, withinPercentage(0.5));
  }

  @Test
  void withEndlessBuffersThatFlowKeepsHalfOfItsLink(@TempDir Path directory) throws IOException {
    Path file =
        Files.writeString(directory.resolve("deep.conf"), "network.buffer-bytes = 1000000000");
    bench = new Bench(Machine.load(file.toString(), AlgorithmNames.UNCHECKED), List.of());
    long trainBytes = startIncast();
    put(0, 1, 12, 1, 8 * trainBytes);

    assertThat(run()[4]).isCloseTo(latencyPs(1) + 2 * 8 * wirePs(trainBytes), ROUNDING);
  }

  /** Its first train leaves at the full rate, and the other 15 at a quarter. */
  @Test
  void aHeldTniKeepsItsNextMessageWaiting() {
    long trainBytes = startIncast();
    put(36, 0, 37, 0, 8);

    assertThat(run()[4]).isCloseTo((1 + 4 * 15) * wirePs(trainBytes), withinPercentage(1));
  }

  @Test
  void onKFourTnisTogetherAreHeldToTheRateOfTheNodesBus() {
    bench = new Bench(Machine.preset("k"), List.of());
    long bytes = 512L * bench.network.packetBytes();
    int[] neighbours = {0, 24, 18, 13};
    for (int tni = 0; tni < neighbours.length; tni++) {
      put(12, tni, neighbours[tni], 0, bytes);
    }
    for (long arrivalPs : run()) {
      assertThat(arrivalPs).isCloseTo(latencyPs(1) + (long) (4 * bytes / 13.2e9 * 1e12), ROUNDING);
    }
  }

  @Test
  void theWaitBehindAStorageTransferIsCounted() {
    put(0, 0, new Put(12, 0, Server.SIO, Put.DIRECTLY, MIB, new StorageMessage.Due(0)));
    put(0, 0, 1, 0, 8);
    assertThat(run()).containsExactly(wirePs(MIB) + latencyPs(1) + wirePs(8));
    assertThat(bench.result().interference()).isEqualTo(StorageInterference.of(wirePs(MIB)));
  }

  /** The detour is 0, 1, 13, 25, 24. */
  @ParameterizedTest
  @CsvSource({"0, 8, 4", "0, 100000, 4", "1000000000, 8, 2"})
  void aNodeThatIsDownCostsTwoMoreHops(long downFromPs, long bytes, int hops) {
    bench = new Bench(Machine.standard(), List.of(new Outage(12, downFromPs)));
    put(0, 0, 24, 0, bytes);
    assertThat(run()[0]).isCloseTo(latencyPs(hops) + wirePs(bytes), ROUNDING);
    assertThat(bench.result().failure()).isNull();
  }

  @Test
  void theLaunchFailsIfEveryDetourIsBlocked() {
    List<Outage> wholeUnit = IntStream.range(12, 24).mapToObj(node -> new Outage(node, 0)).toList();
    bench = new Bench(Machine.standard(), wholeUnit);
    put(0, 0, 24, 0, 8);
    run();
    LaunchResult.Failure failure = bench.result().failure();
    assertThat(failure.message()).contains("PJM CODE 20");
    assertThat(failure.reportedPs()).isEqualTo(bench.network.tniSendPs() + bench.machine.exitPs());
  }
}
