package org.fujizuka.mpi.internal.collective.call;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.mpi.CollectiveCosts;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.data.Basic;
import org.fujizuka.mpi.internal.data.Operator;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.data.Predefined;
import org.fujizuka.mpi.internal.data.TypeMap;
import org.fujizuka.mpi.internal.endpoint.MemoryUsage;
import org.fujizuka.mpi.internal.group.Footprint;
import org.fujizuka.mpi.internal.group.Ids;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.mpi.CollectiveCall;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.mpi.RankList;
import org.jspecify.annotations.Nullable;

/** One rank's call of a collective, as the {@link Team} that its algorithms work with. */
public final class Invocation implements Team {
  public final CommState seat;
  public final MpiProcess process;
  public final Members members;

  /** Whether every rank's types are predefined, once the ranks have compared notes. */
  @Nullable Boolean allPredefined;

  /** Whether it is one level of a two-level algorithm. */
  boolean isLevel;

  private final int rank;
  private boolean slots;
  private Context context;
  private @Nullable BackgroundTask background;
  private Operator operator = Predefined.BOR;
  private TypeMap type = Basic.BYTE;
  private boolean hasContents;
  private boolean predefined = true;

  /** The call that this is a level of, which counts the scratch space of both. */
  private Invocation outermost = this;

  private long heldBytes;

  public Invocation(CommState seat, Members members, CollectiveCall call) {
    this(seat, members, contextOf(call));
  }

  public Invocation(CommState seat, Members members, Context context) {
    this.seat = seat;
    this.members = members;
    process = seat.process;
    rank = members.rankOf(process.rank());
    this.context = context;
  }

  public static Context contextOf(CollectiveCall call) {
    return new Context(Ids.of(call.communicator(), call.number()), Context.Use.LIBRARY, call, null);
  }

  /** A step of this call among some ranks, on bytes with contents. */
  public Invocation among(Members some) {
    Invocation step = new Invocation(seat, some, call());
    step.background = background;
    step.hasContents = true;
    return step;
  }

  private Invocation level(Members some) {
    Invocation step = new Invocation(seat, some, context);
    step.background = background;
    step.operator = operator;
    step.type = type;
    step.hasContents = hasContents;
    step.predefined = predefined;
    step.isLevel = true;
    step.outermost = outermost;
    return step;
  }

  @Override
  public Team ofNode() {
    Footprint all = footprint();
    int node = all.nodeOf(rank);
    return level(subset(node, all.ranksOn(node), index -> all.rankAt(node, index)));
  }

  @Override
  public Team ofLeaders() {
    Footprint all = footprint();
    return level(subset(-1, all.nodes(), node -> all.rankAt(node, 0)));
  }

  private Members subset(int key, int size, IntUnaryOperator member) {
    return process
        .launch()
        .table()
        .derived(
            Ids.of(Ids.of(members.id(), "level".hashCode()), key),
            () -> IntStream.range(0, size).map(member).map(members::world).toArray());
  }

  @Override
  public Team inSlots() {
    Invocation step = level(members);
    step.slots = true;
    return step;
  }

  @Override
  public boolean hasBuiltInOperation() {
    return operator instanceof Predefined;
  }

  /** Starts the body as a non-blocking call. */
  public BackgroundTask inBackground(Consumer<Invocation> body) {
    background = new BackgroundTask(process, context, () -> body.accept(this));
    background.run();
    return background;
  }

  public boolean isBlocking() {
    return background == null;
  }

  public CollectiveCall call() {
    return requireNonNull(context.call());
  }

  public Context context() {
    return context;
  }

  /** The same on all ranks of this call, and on no other. */
  public long id() {
    return context.id();
  }

  /** States the arguments that the ranks must agree on. */
  public void declare(CollectiveCall full) {
    context = new Context(context.id(), context.use(), full, null);
  }

  /** Hands a group on with every later message. A rank that receives one does the same. */
  public void attachGroup(RankList roster) {
    context = new Context(context.id(), context.use(), context.call(), roster);
  }

  public RankList attachedGroup() {
    return requireNonNull(context.group());
  }

  /** Takes note of one of the program's buffers. */
  Buffer uses(Buffer buffer) {
    hasContents |= Packing.hasContents(buffer);
    predefined &= buffer.type() instanceof Basic;
    return buffer;
  }

  @Override
  public boolean hasPredefinedTypes() {
    if (allPredefined == null) {
      allPredefined = Agreement.allHold(this, predefined);
    }
    return allPredefined;
  }

  @Override
  public boolean hasSameCounts() {
    return process.launch().selector().needsSameCount();
  }

  public void reduceWith(Operator with, TypeMap elements) {
    operator = with;
    type = elements;
  }

  public Operator operator() {
    return operator;
  }

  public TypeMap type() {
    return type;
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
  public long elementBytes() {
    return Math.max(1, type.size());
  }

  @Override
  public boolean isCommutative() {
    return operator.isCommutative()
        && !process.launch().mca().isOn(Mca.Parameter.COLL_BASE_REDUCE_COMMUTE_SAFE);
  }

  @Override
  public Transfer isend(Buffer data, int peer) {
    return slots ? put(data, peer, 0, 0) : sendTo(members.world(peer), data, 0);
  }

  @Override
  public Transfer irecv(Buffer data, int peer) {
    return slots ? expect(data, peer, 0) : receiveFrom(members.world(peer), data, 0);
  }

  /** To any rank of the launch. */
  public Operation sendTo(int world, Buffer data, int tag) {
    fetchConnection(world);
    Operation send = new Operation(context, data, world, tag);
    process.transport().send(send, false);
    return send;
  }

  private void fetchConnection(int world) {
    spend(process.endpoint().sharesNodeWith(world) ? 0 : costs().messagePs());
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
    if (operation.matched() instanceof PeerMessage.Envelope message) {
      fetchConnection(message.source());
      RankList roster = message.context().group();
      if (roster != null) {
        attachGroup(roster);
      }
    }
  }

  @Override
  public void interleave(List<? extends Team.Pipeline> lanes) {
    Interleaver running = new Interleaver(process, context, lanes);
    await(running.end());
    running.rethrow();
  }

  @Override
  public Buffer scratch(long bytes) {
    hold(bytes);
    return staging(bytes);
  }

  /** New bytes that only the emulator needs, since the real library works in the program's. */
  Buffer staging(long bytes) {
    return Packing.allocate(bytes, hasContents);
  }

  @Override
  public void hold(long bytes) {
    long before = roundedToSteps(outermost.heldBytes);
    outermost.heldBytes += bytes;
    long change = roundedToSteps(outermost.heldBytes) - before;
    if (change != 0) {
      process.transport().memory().addScratch(change);
    }
  }

  /** Most calls need less than one step of the ledger, and so never touch it. */
  private static long roundedToSteps(long bytes) {
    return bytes & -MemoryUsage.STEP_BYTES;
  }

  /** Runs an algorithm, and then frees its scratch space. */
  public void withScratch(Runnable algorithm) {
    long before = outermost.heldBytes;
    try {
      algorithm.run();
    } finally {
      hold(before - outermost.heldBytes);
    }
  }

  @Override
  public void copy(Buffer from, Buffer to) {
    spend(process.endpoint().config().costs().copyPs(from.bytes()));
    handleBlocks(Packing.runs(from) + Packing.runs(to));
    Packing.copy(from, to);
  }

  @Override
  public void combine(Buffer left, Buffer right) {
    spend((long) (right.bytes() * costs().combinePsPerByte()));
    MemorySegment from = left.memory();
    MemorySegment to = right.memory();
    if (from != null && to != null) {
      operator.combine(from, to, right.bytes(), type);
    }
  }

  @Override
  public void handleBlocks(long blocks) {
    spend(blocks * costs().blockPs());
  }

  @Override
  public void nest(Collective collective, Operands operands) {
    process.launch().selector().runInSoftware(this, collective, operands);
  }
}
