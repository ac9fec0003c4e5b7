package org.fujizuka.mpi.internal.collective.call;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.fujizuka.config.mpi.CollectiveCosts;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.gates.GateCall;
import org.fujizuka.mpi.internal.group.Footprint;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.mpi.internal.process.Task;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.mpi.CollectiveCall;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.mpi.RankList;
import org.jspecify.annotations.Nullable;

/** The communicating half of an {@link Invocation}: its ranks, its context, and its transfers. */
public abstract class CallMessaging implements GateCall {
  final MpiProcess process;
  final Members members;
  final int rank;
  Context context;

  /** Null for a blocking call, which waits on the program's own fiber. */
  @Nullable BackgroundTask background;

  /** Whether sends are puts into fixed slots. */
  boolean slots;

  private int lastDestination = -1;

  CallMessaging(MpiProcess process, Members members, Context context) {
    this.process = process;
    this.members = members;
    this.context = context;
    rank = members.rankOf(process.rank());
  }

  @Override
  public MpiProcess process() {
    return process;
  }

  @Override
  public Members members() {
    return members;
  }

  @Override
  public boolean isBlocking() {
    return background == null;
  }

  @Override
  public CollectiveCall call() {
    return requireNonNull(context.call());
  }

  @Override
  public Context context() {
    return context;
  }

  /** An ID that is the same on all ranks of this call, and differs from that of any other call. */
  public long id() {
    return context.id();
  }

  /** Declares the arguments on which the ranks must agree. */
  public void declare(CollectiveCall full) {
    context = new Context(context.id(), context.use(), full, null);
  }

  /**
   * Attaches a group to every later message of this call. A rank that receives one does the same.
   */
  public void attachGroup(RankList group) {
    context = new Context(context.id(), context.use(), context.call(), group);
  }

  public RankList attachedGroup() {
    return requireNonNull(context.group());
  }

  @Override
  public CollectiveCosts costs() {
    return process.launch().machine().collectives();
  }

  @Override
  public void spend(long picos) {
    process.endpoint().spend(picos);
  }

  public MpiException error(String message) {
    return new MpiException(call().name() + ": " + message);
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return members.size();
  }

  @Override
  public Footprint footprint() {
    return members.footprint();
  }

  @Override
  public int tnis() {
    return process.endpoint().config().tuning().tnis();
  }

  @Override
  public Transfer isend(Buffer data, int peer) {
    return slots ? put(data, peer, 0, 0) : sendTo(members.world(peer), data, 0);
  }

  @Override
  public Transfer irecv(Buffer data, int peer) {
    return slots ? expect(data, peer, 0) : receiveFrom(members.world(peer), data, 0);
  }

  /** Sends to any rank of the launch, also one outside this call's group. */
  public Operation sendTo(int world, Buffer data, int tag) {
    fetchConnection(world);
    Operation send = new Operation(context, data, world, tag);
    if (world != lastDestination) {
      send.goesToNewPeer();
      lastDestination = world;
    }
    process.transport().send(send, false);
    return send;
  }

  private void fetchConnection(int world) {
    if (!process.endpoint().sharesNodeWith(world)) {
      spend(costs().messages().eachPs(process.transport().connections()));
    }
  }

  public Operation receiveFrom(int world, Buffer data, int tag) {
    Operation receive = new Operation(context, data, world, tag);
    process.transport().receiver().post(receive);
    return receive;
  }

  @Override
  public Transfer put(Buffer data, int peer, int tag, int tni) {
    return put(data, peer, tag, tni, false);
  }

  @Override
  public Transfer deliver(Buffer data, int peer, int tag, int tni) {
    return put(data, peer, tag, tni, true);
  }

  private Operation put(Buffer data, int peer, int tag, int tni, boolean confirmed) {
    Operation put = new Operation(context, data, members.world(peer), tag);
    process.transport().directPuts().put(put, tni, confirmed);
    return put;
  }

  @Override
  public Operation expect(Buffer data, int peer, int tag) {
    Operation receive = new Operation(context, data, members.world(peer), tag);
    process.transport().directPuts().expect(receive);
    return receive;
  }

  @Override
  public void await(Transfer transfer) {
    Operation operation = (Operation) transfer;
    if (background == null) {
      process.waits().await(call().name(), operation);
    } else {
      background.await(operation);
    }
    afterWait(operation);
  }

  /** A task that runs a pipeline of a blocking call, and waits for each of its transfers. */
  public Task inSteps(Pipeline pipeline) {
    return new Task() {
      private @Nullable Operation awaited;

      @Override
      protected boolean step() {
        if (awaited != null) {
          afterWait(awaited);
        }
        awaited = (Operation) pipeline.advance();
        if (awaited != null) {
          process.tasks().beginAwait(call().name(), awaited);
        }
        return awaited != null;
      }

      @Override
      protected int prefetch() {
        return lastDestination + (pipeline instanceof Task ? 1 : 0);
      }
    };
  }

  private void afterWait(Operation operation) {
    if (operation.matched() instanceof PeerMessage.Envelope message) {
      fetchConnection(message.source());
      RankList group = message.context().group();
      if (group != null) {
        attachGroup(group);
      }
    }
  }

  @Override
  public Pipeline interleaving(List<? extends Pipeline> pipelines) {
    Interleaver running = new Interleaver(process, context, pipelines);
    return Pipeline.of(running.end()).then(running::rethrow);
  }
}
