package org.fujizuka.actors;

import java.util.function.Supplier;
import org.fujizuka.actors.rank.RankContext;
import org.fujizuka.actors.rank.RankProcess;
import org.fujizuka.actors.statistics.RankLog;
import org.fujizuka.protocol.FileResult;
import org.fujizuka.protocol.GateMessage;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.NodeMessage;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.RankMessage;
import org.fujizuka.protocol.StorageMessage;
import org.fujizuka.protocol.TniMessage;
import org.fujizuka.protocol.disk.Disk;
import org.fujizuka.protocol.result.EagerWait;
import org.fujizuka.protocol.result.Notice;
import org.fujizuka.protocol.result.Stuck;
import org.fujizuka.protocol.run.Step;
import org.fujizuka.protocol.storage.FileCall;
import org.jspecify.annotations.Nullable;

/** An MPI rank: it runs its process, and carries what the process sends. */
public final class RankActor extends ModelActor implements RankContext {
  private final int rank;
  private final int slot;
  private final @Nullable RankLog log;
  private final RankProcess process;
  private boolean killed;

  RankActor(Partition partition, int rank, int slot) {
    super(partition);
    this.rank = rank;
    this.slot = slot;
    Recorder recorder = partition.timeline().tenant().recorder;
    log = recorder == null ? null : recorder.open(rank, partition.timeline().nowPs());
    this.process = partition.plan().processes().apply(this);
  }

  @Override
  void onMessage(Message message) {
    if (message == RankMessage.Signal.WAKE_TO_POLL) {
      partition.tally().pollWoken();
    }
    if (killed) {
      return;
    }
    switch ((RankMessage) message) {
      case PeerMessage fromPeer -> process.receive(fromPeer);
      case RankMessage.Signal signal -> onSignal(signal);
      case FileResult _ -> process.resume();
    }
  }

  private void onSignal(RankMessage.Signal signal) {
    switch (signal) {
      case START -> {
        int index = partition.plan().placement().indexOnNode(rank);
        process
            .memoryHome()
            .ifPresent(home -> tellNode(nowPs(), new NodeMessage.Home(index, home)));
        process.start();
      }
      case WAKE, WAKE_TO_POLL -> process.wake();
      case KILL -> killed = true;
      case INQUIRE -> inquire();
      case AT_LIMIT, TERMINATE -> {
        inquire();
        process.signal(signal == RankMessage.Signal.AT_LIMIT ? Step.SIGXCPU : Step.SIGTERM);
      }
    }
  }

  private void inquire() {
    Stuck stuck = process.stuck();
    if (stuck != null) {
      partition.tally().stuck().add(stuck);
    }
  }

  RankProcess process() {
    return process;
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public @Nullable RankLog log() {
    return log;
  }

  @Override
  public long nowPs() {
    return partition.timeline().nowPs();
  }

  @Override
  public void put(int tni, long atPs, TniMessage.Put put) {
    partition.timeline().post(LaunchPlan.tniSlot(tni), atPs + partition.network().tniSendPs(), put);
  }

  @Override
  public void sendInNode(int rankIndex, long arrivalPs, PeerMessage message) {
    partition.timeline().post(partition.plan().rankSlot(rankIndex), arrivalPs, message);
  }

  @Override
  public void tellNode(long atPs, NodeMessage message) {
    partition.timeline().post(LaunchPlan.NODE_SLOT, atPs + 1, message);
  }

  @Override
  public void callFile(long atPs, FileCall call) {
    partition
        .timeline()
        .post(
            LaunchPlan.NODE_SLOT,
            atPs + 1,
            new StorageMessage.Call(slot - partition.plan().rankSlot(0), call));
  }

  @Override
  public Disk disk() {
    return partition.plan().storage().disk();
  }

  @Override
  public void tellGate(long atPs, GateMessage message) {
    partition
        .timeline()
        .post(LaunchPlan.GATE_SLOT, atPs + partition.network().tniSendPs(), message);
  }

  @Override
  public void notice(Notice.Kind kind, Supplier<String> text) {
    partition.tally().notice(kind, rank, text);
  }

  @Override
  public void note(EagerWait wait) {
    partition.tally().note(wait);
  }

  @Override
  public void wakeAt(long atPs, boolean toPoll) {
    if (toPoll) {
      partition.tally().pollPlanned(atPs);
    }
    partition
        .timeline()
        .post(slot, atPs, toPoll ? RankMessage.Signal.WAKE_TO_POLL : RankMessage.Signal.WAKE);
  }

  @Override
  public void yieldToOtherNodes(long clockPs) {
    partition.siding().add(slot, clockPs);
  }

  @Override
  public boolean isOnlyPartition() {
    return partition.ground().layout().partitions() == 1;
  }

  @Override
  public void exit(long atPs, int status, String cause, boolean finalised) {
    if (log != null) {
      log.exit(atPs);
    }
    tellNode(atPs, new NodeMessage.RankExited(rank, status, cause, finalised));
  }
}
