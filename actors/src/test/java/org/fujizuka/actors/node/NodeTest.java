package org.fujizuka.actors.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.fujizuka.actors.Bench;
import org.fujizuka.jobs.placement.MemoryBinding;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.NodeMessage;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.RankMessage;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.result.Notice;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeTest {
  private static final long GIB = 1L << 30;

  private final Bench bench = new Bench();
  private final long usableBytes = bench.machine.processor().usableMemoryBytes();
  private final Node node = new Node(bench.context);

  /** Adds a launch with two ranks on the node, and makes it the current one. */
  private int launch(long limitBytes, long addedCacheBytes) {
    int number = bench.context.add(Bench.plan(bench.context.platform(), limitBytes)).number();
    bench.timeline.moveTo(0, 0, number);
    node.startRanks(new NodeMessage.StartRanks(0, 2, false), addedCacheBytes);
    return number;
  }

  private int launch() {
    return launch(Long.MAX_VALUE, 0);
  }

  private void hold(int rankIndex, long bytes) {
    node.updateMemory(new NodeMessage.MemoryUse(rankIndex, bytes, 0, 0));
  }

  private List<Message> sentToRanks() {
    List<Message> sent = new ArrayList<>();
    bench.run(delivery -> sent.add(delivery.message()));
    return sent;
  }

  @Test
  void thePeakIsTheLargestSumOverRanksAndUses() {
    launch();
    node.updateMemory(new NodeMessage.MemoryUse(0, 1_000, 200, 30, 4));
    hold(1, 50_000);
    hold(1, 10);
    assertThat(bench.result().peakBytes()[0]).isEqualTo(1_000 + 200 + 30 + 4 + 50_000);
  }

  @Test
  void oneByteOverTheUsableMemoryKillsAllRanksOfTheNode() {
    launch();
    hold(0, usableBytes - GIB);
    hold(1, GIB);
    assertThat(bench.result().failure()).isNull();
    hold(1, GIB + 1);
    LaunchResult.Failure failure = bench.result().failure();
    assertThat(failure.cause()).isEqualTo(LaunchResult.Cause.MEMORY);
    assertThat(failure.reportedPs()).isEqualTo(bench.machine.exitPs());
    assertThat(bench.result().notices()).isEmpty();
    assertThat(sentToRanks()).filteredOn(RankMessage.Signal.KILL::equals).hasSize(2);
  }

  @Test
  void theLast5PercentBelowTheJobsOwnLimitGetAWarning() {
    launch(20 * GIB, 0);
    hold(0, 19 * GIB - 1);
    assertThat(bench.result().notices()).isEmpty();
    hold(0, 19 * GIB);
    assertThat(bench.result().notices())
        .extracting(Notice::kind)
        .containsExactly(Notice.Kind.NEARLY_FULL);
    hold(0, 20 * GIB + 1);
    assertThat(bench.result().failure().message()).contains("of 20480.0 MiB", "-L node-mem");
  }

  @Test
  void aLargerPageCacheLeavesLessForTheRanks() {
    launch(Long.MAX_VALUE, GIB);
    hold(0, usableBytes - GIB);
    assertThat(bench.result().failure()).isNull();
    hold(1, 1);
    assertThat(bench.result().failure().message()).contains("cn-cache-size");
  }

  @Test
  void aBoundRankIsKilledWhenItsOwnCmgIsFull() {
    launch();
    long cmgBytes = usableBytes / bench.machine.processor().memoryGroups();
    node.bindMemory(new NodeMessage.BindMemory(0, new MemoryBinding(0, 1, "bind_local")));
    hold(0, cmgBytes);
    assertThat(bench.result().failure()).isNull();
    hold(0, cmgBytes + 1);
    assertThat(bench.result().failure().cause()).isEqualTo(LaunchResult.Cause.BOUND_MEMORY);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void launchesShareTheMemoryUntilOneIsRemoved(boolean removed) {
    int first = launch();
    hold(0, usableBytes / 2);
    if (removed) {
      bench.context.remove(first);
    }
    launch();
    hold(0, usableBytes / 2 + GIB);
    assertThat(bench.result().failure() == null).isEqualTo(removed);
  }

  @Test
  void theGatesOfARemovedLaunchAreFreeAgain() {
    int allRelays = bench.machine.gates().relayGates();
    int first = launch();
    for (int network = 0; network < bench.network.tnis(); network++) {
      node.reserveGates(new NodeMessage.ReserveGates(network, allRelays, 0, -1));
    }
    launch();
    node.reserveGates(new NodeMessage.ReserveGates(0, 1, 0, 1));
    bench.context.remove(first);
    node.reserveGates(new NodeMessage.ReserveGates(0, 1, 0, 2));
    assertThat(sentToRanks())
        .endsWith(new PeerMessage.Answer(1, false, null), new PeerMessage.Answer(2, true, null));
  }

  @Test
  void aLaunchFinishesWhenItsLastExitHasReachedMpiexec() {
    int launch = launch();
    bench.context.counters().expect(2);
    node.rankExited(new NodeMessage.RankExited(0, 0, "", true));
    assertThat(bench.context.counters().takeStatus(launch, 0).finishPs()).isEqualTo(Long.MAX_VALUE);
    bench.timeline.moveTo(5_000, 0, launch);
    node.rankExited(new NodeMessage.RankExited(1, 0, "", true));
    assertThat(bench.context.counters().takeStatus(launch, 0).finishPs())
        .isEqualTo(5_000 + bench.machine.exitPs());
  }
}
