package org.fujizuka.mpi.internal.collective.call;

import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.data.Basic;
import org.fujizuka.mpi.internal.data.Operator;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.data.Predefined;
import org.fujizuka.mpi.internal.data.TypeMap;
import org.fujizuka.mpi.internal.endpoint.MemoryUsage;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.protocol.mpi.CollectiveCall;
import org.fujizuka.protocol.mpi.Context;
import org.jspecify.annotations.Nullable;

/** One rank's call of a collective, as the {@link Team} that its algorithms work with. */
public final class Invocation extends CallMessaging {
  final CommState comm;

  /** Whether every rank's types are predefined, or null until the ranks have agreed on that. */
  @Nullable Boolean allPredefined;

  /** Whether it is one level of a two-level algorithm. */
  boolean isLevel;

  private Operator operator = Predefined.BOR;
  private TypeMap type = Basic.BYTE;
  private boolean hasContents;
  private boolean predefined = true;

  /** The call that this is a level of, which counts the scratch space of both. */
  private Invocation outermost = this;

  private long heldBytes;

  public Invocation(CommState comm, Members members, CollectiveCall call) {
    this(comm, members, CommState.contextOf(call));
  }

  public Invocation(CommState comm, Members members, Context context) {
    super(comm.process(), members, context);
    this.comm = comm;
  }

  /** Starts the next collective call on a communicator. */
  public static Invocation next(CommState comm, String name) {
    return new Invocation(comm, comm.members(), comm.nextCollective(name));
  }

  public CommState comm() {
    return comm;
  }

  @Override
  public long communicatorId() {
    return comm.id();
  }

  @Override
  public Team reducingAmong(Members some) {
    Invocation step = among(some);
    step.reduceWith(operator, type);
    return step;
  }

  @Override
  public boolean allHoldInSoftware(boolean condition) {
    return Agreement.allHoldInSoftware(this, condition);
  }

  /** Returns a step of this call among some ranks, whose buffers always have contents. */
  public Invocation among(Members some) {
    Invocation step = new Invocation(comm, some, call());
    step.background = background;
    step.hasContents = true;
    return step;
  }

  private Invocation level(Members some) {
    Invocation step = new Invocation(comm, some, context);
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
    return level(process.launch().table().onNodeOf(members, rank));
  }

  @Override
  public Team ofLeaders() {
    return level(process.launch().table().nodeLeaders(members));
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

  /** Records whether one of the program's buffers has contents and a predefined type. */
  Buffer uses(Buffer buffer) {
    hasContents |= Packing.hasContents(buffer);
    predefined &= buffer.type() instanceof Basic;
    return buffer;
  }

  @Override
  public boolean hasPredefinedTypes() {
    return allPredefined == null || allPredefined;
  }

  boolean hasOwnTypesPredefined() {
    return predefined;
  }

  @Override
  public Mca mca() {
    return process.launch().mca();
  }

  public void reduceWith(Operator with, TypeMap elements) {
    operator = with;
    type = elements;
  }

  @Override
  public Operator operator() {
    return operator;
  }

  @Override
  public TypeMap type() {
    return type;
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
  public @Nullable Pipeline announcingOnGates() {
    return Agreement.onGates(this, new byte[Long.BYTES]);
  }

  @Override
  public Buffer staging(long bytes) {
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

  /** Most calls need less than one step of the node's ledger, and so never report to it. */
  private static long roundedToSteps(long bytes) {
    return bytes & -MemoryUsage.STEP_BYTES;
  }

  /** Blocks for an algorithm, and then frees its scratch space. */
  public void withScratch(Supplier<Pipeline> algorithm) {
    complete(startWithScratch(algorithm));
  }

  /** Starts an algorithm, and returns its rest, which frees the scratch space when it ends. */
  Pipeline startWithScratch(Supplier<Pipeline> algorithm) {
    long before = outermost.heldBytes;
    Pipeline rest = null;
    try {
      rest = algorithm.get();
    } finally {
      if (rest == null) {
        freeScratchAbove(before);
      }
    }
    Pipeline started = rest;
    return () -> {
      Transfer next = null;
      try {
        next = started.advance();
        return next;
      } finally {
        if (next == null) {
          freeScratchAbove(before);
        }
      }
    };
  }

  private void freeScratchAbove(long bytes) {
    hold(bytes - outermost.heldBytes);
  }

  @Override
  public void copy(Buffer from, Buffer to) {
    stream(
        from.bytes(),
        process.endpoint().config().costs().copyPs(from.bytes(), costs().memory().copyPs()));
    handleBlocks(Packing.runs(from) + Packing.runs(to));
    Packing.copy(from, to);
  }

  @Override
  public void stream(long bytes, long alonePs) {
    process.endpoint().stream(bytes, alonePs);
  }

  @Override
  public void combine(Buffer left, Buffer right) {
    boolean integers = type instanceof Basic basic && basic.kind() == Basic.Kind.INTEGER;
    stream(
        right.bytes(),
        costs().memory().combiningPs(right.bytes(), integers && hasBuiltInOperation()));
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
  public Pipeline nested(Collective collective, Operands operands) {
    return CollectiveRun.nested(this, collective, operands);
  }
}
