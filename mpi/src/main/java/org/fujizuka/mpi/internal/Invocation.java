package org.fujizuka.mpi.internal;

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
import org.fujizuka.mpi.internal.group.Footprint;
import org.fujizuka.mpi.internal.group.Ids;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.transport.Holdings;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.mpi.CollectiveCall;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.mpi.RankList;
import org.jspecify.annotations.Nullable;

/** One rank's call of a collective, as the {@link Team} that its algorithms work with. */
public final class Invocation implements Team {
  final Seat seat;
  final MpiProcess process;
  final Members members;

  /** Whether every rank's types are predefined, once the ranks have compared notes. */
  @Nullable Boolean allPredefined;

  /** Whether it is one level of a two-level algorithm. */
  boolean isLevel;

  private final int rank;
  private boolean slots;
  private Context context;
  private @Nullable Strand strand;
  private Operator operator = Predefined.BOR;
  private TypeMap type = Basic.BYTE;
  private boolean real;
  private boolean predefined = true;

  /** The call that this is a level of, which counts the scratch space of both. */
  private Invocation whole = this;

  private long heldBytes;

  Invocation(Seat seat, Members members, CollectiveCall call) {
    this(seat, members, contextOf(call));
  }

  Invocation(Seat seat, Members members, Context context) {
    this.seat = seat;
    this.members = members;
    process = seat.process;
    rank = members.rankOf(process.rank());
    this.context = context;
  }

  static Context contextOf(CollectiveCall call) {
    return new Context(Ids.of(call.communicator(), call.number()), Context.Use.LIBRARY, call, null);
  }

  /** A step of this call among some ranks, on bytes with contents. */
  Invocation among(Members some) {
    Invocation step = new Invocation(seat, some, call());
    step.strand = strand;
    step.real = true;
    return step;
  }

  private Invocation level(Members some) {
    Invocation step = new Invocation(seat, some, context);
    step.strand = strand;
    step.operator = operator;
    step.type = type;
    step.real = real;
    step.predefined = predefined;
    step.isLevel = true;
    step.whole = whole;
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
        .library()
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
  Strand inBackground(Consumer<Invocation> body) {
    strand = new Strand(process, context, () -> body.accept(this));
    strand.run();
    return strand;
  }

  boolean isBlocking() {
    return strand == null;
  }

  CollectiveCall call() {
    return requireNonNull(context.call());
  }

  Context context() {
    return context;
  }

  /** The same on all ranks of this call, and on no other. */
  long id() {
    return context.id();
  }

  /** States the arguments that the ranks must agree on. */
  void declare(CollectiveCall full) {
    context = new Context(context.id(), context.use(), full, null);
  }

  /** Hands a group on with every later message. A rank that receives one does the same. */
  void carry(RankList roster) {
    context = new Context(context.id(), context.use(), context.call(), roster);
  }

  RankList roster() {
    return requireNonNull(context.group());
  }

  /** Takes note of one of the program's buffers. */
  Buffer uses(Buffer buffer) {
    real |= Packing.hasContents(buffer);
    predefined &= buffer.type() instanceof Basic;
    return buffer;
  }

  boolean isPredefined() {
    return predefined;
  }

  void reduceWith(Operator with, TypeMap elements) {
    operator = with;
    type = elements;
  }

  Operator operator() {
    return operator;
  }

  TypeMap type() {
    return type;
  }

  CollectiveCosts costs() {
    return process.library().machine().collectives();
  }

  void spend(long picos) {
    process.endpoint().spend(picos);
  }

  MpiException error(String message) {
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
    return process.endpoint().fabric().tuning().tnis();
  }

  @Override
  public long elementBytes() {
    return Math.max(1, type.size());
  }

  @Override
  public boolean isCommutative() {
    return operator.isCommutative()
        && !process.library().mca().isOn(Mca.Parameter.COLL_BASE_REDUCE_COMMUTE_SAFE);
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
  Operation sendTo(int world, Buffer data, int tag) {
    fetchConnection(world);
    Operation send = new Operation(context, data, world, tag);
    process.transport().send(send, false);
    return send;
  }

  private void fetchConnection(int world) {
    spend(process.endpoint().sharesNodeWith(world) ? 0 : costs().messagePs());
  }

  Operation receiveFrom(int world, Buffer data, int tag) {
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
    if (strand == null) {
      process.waits().await(call().name(), operation);
    } else {
      strand.await(operation);
    }
    if (operation.matched() instanceof PeerMessage.Envelope message) {
      fetchConnection(message.source());
      RankList roster = message.context().group();
      if (roster != null) {
        carry(roster);
      }
    }
  }

  @Override
  public void interleave(List<? extends Lane> lanes) {
    Lanes running = new Lanes(process, context, lanes);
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
    return Packing.allocate(bytes, real);
  }

  @Override
  public void hold(long bytes) {
    long before = entered(whole.heldBytes);
    whole.heldBytes += bytes;
    long change = entered(whole.heldBytes) - before;
    if (change != 0) {
      process.transport().holdings().addScratch(change);
    }
  }

  /** Most calls need less than one step of the ledger, and so never touch it. */
  private static long entered(long bytes) {
    return bytes & -Holdings.STEP_BYTES;
  }

  /** Runs an algorithm, and then frees its scratch space. */
  void withScratch(Runnable algorithm) {
    long before = whole.heldBytes;
    try {
      algorithm.run();
    } finally {
      hold(before - whole.heldBytes);
    }
  }

  @Override
  public void copy(Buffer from, Buffer to) {
    spend(process.endpoint().fabric().costs().copyPs(from.bytes()));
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
    process.library().selector().runInSoftware(this, collective, operands);
  }
}
