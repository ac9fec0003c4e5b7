package org.fujizuka.actors.rank;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import java.util.function.Supplier;
import org.fujizuka.actors.launch.ActorSlots;
import org.fujizuka.actors.launch.Copies;
import org.fujizuka.actors.launch.PartitionContext;
import org.fujizuka.actors.statistics.FaultLog;
import org.fujizuka.actors.statistics.RankLog;
import org.fujizuka.actors.statistics.RankTotals;
import org.fujizuka.actors.statistics.Recorder;
import org.fujizuka.actors.statistics.TimeUse;
import org.fujizuka.config.hardware.Network;
import org.fujizuka.config.units.Picos;
import org.fujizuka.kernel.pekko.ModelActor;
import org.fujizuka.protocol.FileResult;
import org.fujizuka.protocol.GateMessage;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.NodeMessage;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.RankMessage;
import org.fujizuka.protocol.StorageMessage;
import org.fujizuka.protocol.TniMessage;
import org.fujizuka.protocol.UtofuMessage;
import org.fujizuka.protocol.disk.Disk;
import org.fujizuka.protocol.recording.Stamp;
import org.fujizuka.protocol.result.EagerWait;
import org.fujizuka.protocol.result.Notice;
import org.fujizuka.protocol.result.Stuck;
import org.fujizuka.protocol.run.Step;
import org.fujizuka.protocol.storage.FileCall;
import org.jspecify.annotations.Nullable;

/** The actor of one MPI rank. It runs the rank's process, and posts what that sends. */
public final class RankActor extends ModelActor<Message> implements RankContext {
  private final PartitionContext context;
  private final int rank;

  /** Its place among the ranks of its node. */
  private final int index;

  private final Disk disk;
  private final @Nullable RankLog log;
  private final RankProcess process;
  private boolean killed;

  /** Null before the rank's start and after its exit. */
  private @Nullable TimeUse use;

  // The rank's own time in each use but MPI, less the beginning of the present one.
  private long computePs;
  private long ioPs;
  private long idlePs;

  /** For the rank with this index on the current node, in the current launch. */
  public RankActor(
      PartitionContext context,
      int index,
      Disk disk,
      Function<RankContext, RankProcess> processes) {
    this.context = context;
    this.index = index;
    this.disk = disk;
    rank = context.plan().placement().rankAt(context.timeline().node(), index);
    Recorder recorder = context.launch().recorder();
    log = recorder == null ? null : recorder.openLog(rank, context.timeline().nowPs());
    process = processes.apply(this);
  }

  @Override
  protected void onMessage(Message message) {
    if (message == RankMessage.Signal.WAKE_TO_POLL) {
      context.counters().idlePollDone();
    }
    if (killed) {
      return;
    }
    if (message instanceof RankMessage.Signal signal) {
      onSignal(signal);
    } else if (message instanceof PeerMessage fromPeer) {
      process.receive(fromPeer);
    } else if (message instanceof RankMessage.Stamped stamped) {
      requireNonNull(log).arrive(stamped, nowPs(), process::receive);
    } else if (message instanceof FileResult answer) {
      process.resume(answer);
    } else {
      process.receiveUtofu((UtofuMessage) message);
    }
  }

  private void onSignal(RankMessage.Signal signal) {
    switch (signal) {
      case START -> {
        use = TimeUse.MPI;
        totals().begin(use, nowPs());
        process
            .memoryBinding()
            .ifPresent(binding -> tellNode(nowPs(), new NodeMessage.BindMemory(index, binding)));
        process.start();
      }
      case WAKE, WAKE_TO_POLL -> process.wake();
      case RECHECK -> process.recheck();
      case KILL -> killed = true;
      case INQUIRE -> {
        reportIfStuck();
        process.reportProfile();
      }
      case AT_LIMIT, TERMINATE -> {
        reportIfStuck();
        process.signal(signal == RankMessage.Signal.AT_LIMIT ? Step.SIGXCPU : Step.SIGTERM);
      }
    }
  }

  private void reportIfStuck() {
    Stuck stuck = process.stuck();
    if (stuck != null) {
      context.counters().add(stuck);
    }
  }

  /** See {@link RankProcess#prefetch}. */
  public int prefetch(int depth, @Nullable Object message) {
    return process.prefetch(depth, message);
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
  public RankTotals totals() {
    return context.counters().rankTotals();
  }

  @Override
  public boolean beginUse(TimeUse next, long atPs) {
    boolean begins = use == TimeUse.MPI;
    if (begins) {
      changeUse(next, atPs);
    }
    return begins;
  }

  @Override
  public void endUse(long atPs) {
    changeUse(TimeUse.MPI, atPs);
  }

  private void changeUse(@Nullable TimeUse next, long atPs) {
    if (use == null) {
      return;
    }
    RankTotals totals = totals();
    totals.end(use, atPs, addOwn(use, atPs));
    use = next;
    if (log != null && next != null) {
      log.countAs(next);
    }
    if (next != null) {
      totals.begin(next, atPs);
      addOwn(next, -atPs);
    }
  }

  private long addOwn(TimeUse kind, long picos) {
    return switch (kind) {
      case COMPUTE -> computePs += picos;
      case IO -> ioPs += picos;
      case IDLE -> idlePs += picos;
      case MPI -> 0;
    };
  }

  @Override
  public long nowPs() {
    return context.timeline().nowPs();
  }

  @Override
  public void put(int tni, long atPs, TniMessage.Put put) {
    context
        .timeline()
        .post(
            ActorSlots.tni(tni),
            atPs + context.network().tniSendPs(),
            log == null ? put : stamped(put, log.stamp(atPs)));
  }

  private TniMessage.Put stamped(TniMessage.Put put, Stamp stamp) {
    Network network = context.network();
    long alonePs =
        network.tniSendPs()
            + network.wirePs(put.bytes())
            + network.tniReceivePs()
            + network.hopPs() * context.plan().routes().hops(context.timeline().node(), put.node());
    return put.body() instanceof PeerMessage body
        ? new TniMessage.Put(
            put.node(),
            put.tni(),
            put.rankIndex(),
            put.via(),
            put.bytes(),
            new RankMessage.Stamped(body, stamp, alonePs))
        : put;
  }

  @Override
  public void order(int tni, long atPs, TniMessage.Order order) {
    context.timeline().post(ActorSlots.tni(tni), atPs + context.network().tniSendPs(), order);
  }

  @Override
  public void sendInNode(int rankIndex, long arrivalPs, PeerMessage message) {
    context.postToRank(
        rankIndex,
        arrivalPs,
        log == null
            ? message
            : new RankMessage.Stamped(
                message, log.stamp(arrivalPs - context.machine().mpi().inNodePs()), Picos.NEVER));
  }

  @Override
  public long copyPs(Copies.Copy copy, long atPs) {
    int node = context.timeline().node();
    return context
        .launch()
        .copies()
        .start(copy, node, context.plan().placement().ranksOn(node), atPs);
  }

  @Override
  public void tellNode(long atPs, NodeMessage message) {
    context.timeline().post(ActorSlots.NODE, atPs + 1, message);
  }

  @Override
  public void callFile(long atPs, FileCall call, FileResult answer) {
    context
        .timeline()
        .post(ActorSlots.NODE, atPs + 1, new StorageMessage.Call(index, call, answer));
  }

  @Override
  public Disk disk() {
    return disk;
  }

  @Override
  public void tellGate(long atPs, GateMessage message) {
    context.timeline().post(ActorSlots.GATE, atPs + context.network().tniSendPs(), message);
  }

  @Override
  public void notice(Notice.Kind kind, Supplier<String> text) {
    context.counters().notice(kind, rank, text);
  }

  @Override
  public FaultLog faults() {
    return context.counters().faults();
  }

  @Override
  public void note(EagerWait wait) {
    context.counters().add(wait);
  }

  @Override
  public void wakeAt(long atPs, boolean toPoll) {
    if (toPoll) {
      context.counters().idlePollPlanned(atPs);
    }
    context.postToRank(
        index, atPs, toPoll ? RankMessage.Signal.WAKE_TO_POLL : RankMessage.Signal.WAKE);
  }

  @Override
  public void recheckAt(long atPs) {
    context.postToRank(index, atPs, RankMessage.Signal.RECHECK);
  }

  @Override
  public void yieldToOtherNodes(long clockPs) {
    context.timeline().yieldToOtherNodes(ActorSlots.rank(context.network(), index), clockPs);
  }

  @Override
  public long[] sentByNode() {
    return context.counters().tallyOf(context.timeline().node()).clone();
  }

  @Override
  public void countUnsent(long[] messages) {
    context.counters().countUnsent(context.timeline().node(), messages);
  }

  @Override
  public boolean isOnlyPartition() {
    return context.platform().layout().partitions() == 1;
  }

  @Override
  public void exit(long atPs, int status, String cause, boolean finalised) {
    if (log != null) {
      log.exit(atPs);
    }
    changeUse(null, atPs);
    tellNode(atPs, new NodeMessage.RankExited(rank, status, cause, finalised));
  }
}
