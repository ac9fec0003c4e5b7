package org.fujizuka.mpi.internal.onesided;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.Group;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.Window;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.call.Agreement;
import org.fujizuka.mpi.internal.collective.call.Invocation;
import org.fujizuka.mpi.internal.communicator.CommFactory;
import org.fujizuka.mpi.internal.data.Basic;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.data.Predefined;
import org.fujizuka.mpi.internal.data.TypeMap;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.mpi.internal.transport.Transport;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.PeerMessage.AccessKind;
import org.fujizuka.protocol.result.Stuck;
import org.jspecify.annotations.Nullable;

/** A window at the origin of its accesses. It keeps the epochs and the unanswered accesses. */
public final class MemoryWindow implements Window {
  private static final long MOST_RUNS = 1 << 24;

  /** An access that has not been answered yet. */
  private record Pending(String call, int target, Operation operation) {}

  /** Where an access goes, and the operation to apply there. */
  private record Target(int rank, long displacement, Datatype layout, @Nullable Op op) {}

  private final CommState comm;
  private final Map<Integer, List<Pending>> pending = new TreeMap<>();
  private final Set<Integer> locked = new TreeSet<>();
  private final Int2IntMap atomicsSent = new Int2IntOpenHashMap(0);
  private boolean fenced;
  private boolean lockedAll;

  private MemoryWindow(CommState comm) {
    this.comm = comm;
  }

  public static Window create(CommState parent, Buffer memory) {
    if (!Packing.isDense(memory)) {
      throw new MpiException(
          "MPI_Win_create: the memory has gaps (MPI_ERR_BUFFER). Pass a plain array");
    }
    MemoryWindow window = new MemoryWindow(CommFactory.duplicate(parent, "MPI_Win_create"));
    window.comm.process().transport().openWindow(window.comm.id(), new WindowTarget(memory));
    window.synchronise("MPI_Win_create");
    return window;
  }

  private void synchronise(String call) {
    Agreement.allHold(Invocation.next(comm, call), true);
  }

  @Override
  public void put(Buffer origin, int target, long displacement) {
    put(origin, target, displacement, Datatype.BYTE);
  }

  @Override
  public void put(Buffer origin, int target, long displacement, Datatype layout) {
    access(
        "MPI_Put",
        AccessKind.PUT,
        origin,
        Operation.NOTHING,
        new Target(target, displacement, layout, null));
  }

  @Override
  public void get(Buffer origin, int target, long displacement) {
    get(origin, target, displacement, Datatype.BYTE);
  }

  @Override
  public void get(Buffer origin, int target, long displacement, Datatype layout) {
    access(
        "MPI_Get",
        AccessKind.GET,
        Operation.NOTHING,
        origin,
        new Target(target, displacement, layout, null));
  }

  @Override
  public void accumulate(Buffer origin, int target, long displacement, Op op) {
    accumulate(origin, target, displacement, Datatype.BYTE, op);
  }

  @Override
  public void accumulate(Buffer origin, int target, long displacement, Datatype layout, Op op) {
    access(
        "MPI_Accumulate",
        AccessKind.ACCUMULATE,
        origin,
        Operation.NOTHING,
        new Target(target, displacement, layout, op));
  }

  @Override
  public void getAccumulate(Buffer origin, Buffer result, int target, long displacement, Op op) {
    getAccumulate(origin, result, target, displacement, Datatype.BYTE, op);
  }

  @Override
  public void getAccumulate(
      Buffer origin, Buffer result, int target, long displacement, Datatype layout, Op op) {
    requireSame("MPI_Get_accumulate", op == Predefined.NO_OP ? result : origin, result);
    access(
        "MPI_Get_accumulate",
        AccessKind.GET_ACCUMULATE,
        op == Predefined.NO_OP ? result : origin,
        result,
        new Target(target, displacement, layout, op));
  }

  @Override
  public void compareAndSwap(
      Buffer origin, Buffer compare, Buffer result, int target, long displacement) {
    String call = "MPI_Compare_and_swap";
    requireSame(call, origin, result);
    requireSame(call, compare, result);
    Parts both =
        Parts.even(Packing.allocate(2 * result.bytes(), Packing.hasContents(origin)), 2, 1);
    Packing.copy(origin, both.get(0));
    Packing.copy(compare, both.get(1));
    access(
        call,
        AccessKind.COMPARE_AND_SWAP,
        both.whole(),
        result,
        new Target(target, displacement, Datatype.BYTE, null));
  }

  private static void requireSame(String call, Buffer one, Buffer other) {
    if (Packing.required(one).bytes() != Packing.required(other).bytes()) {
      throw new MpiException(
          call + ": its buffers differ in size (MPI_ERR_COUNT). Make them alike");
    }
  }

  private void access(String call, AccessKind kind, Buffer sent, Buffer fetched, Target target) {
    comm.check(call, target.rank(), 0, true);
    if (target.rank() == Comm.PROC_NULL) {
      return;
    }
    requireEpoch(call, target.rank());
    long bytes =
        Packing.required(fetched).bytes() > 0 ? fetched.bytes() : Packing.required(sent).bytes();
    TypeMap layout = (TypeMap) target.layout();
    if (target.displacement() < 0
        || layout.size() == 0
        || bytes % layout.size() != 0
        || layout.firstByte() < 0) {
      throw new MpiException(
          call
              + ": the displacement is negative, or "
              + bytes
              + " bytes are no whole elements of the target's type (MPI_ERR_ARG). Correct them");
    }
    long elements = bytes / layout.size();
    Operation operation =
        new Operation(comm.context(), fetched, comm.members().world(target.rank()), Comm.ANY_TAG)
            .waitingFor(Stuck.Need.PROGRESS);
    Transport transport = comm.process().transport();
    String type = target.op() == null ? "" : elementsOf(call, target.op(), sent).name();
    comm.process().endpoint().spend(transport.packPs(sent) + transport.packPs(fetched));
    transport.access(
        comm.members().world(target.rank()),
        sent.bytes(),
        new PeerMessage.Access(
            comm.process().rank(),
            comm.id(),
            kind == AccessKind.PUT || kind == AccessKind.GET
                ? 0
                : atomicsSent.mergeInt(target.rank(), 1, Integer::sum) - 1,
            transport.operationIds().register(operation),
            kind,
            target.displacement(),
            bytes,
            elements == 0 ? 0 : layout.spanBytes(elements),
            runs(layout, elements),
            target.op() instanceof Predefined op ? op.name() : "",
            type,
            Packing.read(sent)));
    pending
        .computeIfAbsent(target.rank(), _ -> new ArrayList<>(1))
        .add(new Pending(call, target.rank(), operation));
    comm.process().waits().progress();
  }

  private static Basic elementsOf(String call, Op op, Buffer sent) {
    TypeMap type = (TypeMap) sent.type();
    if (op instanceof Predefined predefined && predefined.accepts(type)) {
      return requireNonNull(type.basic());
    }
    throw new MpiException(
        call
            + ": "
            + op
            + " is not a predefined operation on "
            + type
            + " (MPI_ERR_OP). Choose another");
  }

  private static long @Nullable [] runs(TypeMap layout, long elements) {
    if (layout.isDense()) {
      return null;
    }
    if ((double) elements * layout.runs() > MOST_RUNS) {
      throw new MpiException(
          "a one-sided call reaches at most " + MOST_RUNS + " pieces of memory. Split it");
    }
    LongArrayList runs = new LongArrayList();
    layout.forEachRun(
        0,
        elements,
        (offset, bytes) -> {
          runs.add(offset);
          runs.add(bytes);
        });
    return runs.toLongArray();
  }

  private void requireEpoch(String call, int target) {
    if (lockedAll && !locked.contains(target)) {
      requestLock(call, AccessKind.LOCK_SHARED, target);
      locked.add(target);
    } else if (!fenced && !locked.contains(target)) {
      throw new MpiException(
          call
              + ": no epoch is open for rank "
              + target
              + " (MPI_ERR_RMA_SYNC). Call fence or lock first");
    }
  }

  private void requestLock(String call, AccessKind kind, int target) {
    Transport transport = comm.process().transport();
    Operation request =
        Operation.waitingFor(Stuck.Need.LOCK, comm.context(), comm.members().world(target));
    transport.access(
        comm.members().world(target),
        0,
        new PeerMessage.Access(
            comm.process().rank(),
            comm.id(),
            0,
            transport.operationIds().register(request),
            kind,
            0,
            0,
            0,
            null,
            "",
            "",
            null));
    comm.process().waits().await(call, request);
  }

  private void complete(String call, int target) {
    comm.check(call, target, 0, true);
    complete(call, requireNonNullElse(pending.remove(target), List.of()));
  }

  private void completeAll(String call) {
    comm.enter(call);
    List<Pending> due = pending.values().stream().flatMap(List::stream).toList();
    pending.clear();
    complete(call, due);
  }

  private void complete(String call, List<Pending> due) {
    if (due.isEmpty()) {
      // A program may call this in a loop until its own window changes.
      comm.process()
          .waits()
          .poll(
              call,
              List.of(Operation.waitingFor(Stuck.Need.MESSAGE, comm.context(), Comm.ANY_SOURCE)),
              () -> false);
      return;
    }
    comm.process().waits().awaitAll(call, due.stream().map(Pending::operation).toList());
    for (Pending each : due) {
      if (each.operation().answer() instanceof PeerMessage.Answer answer && !answer.granted()) {
        throw new MpiException(
            call
                + ": an "
                + each.call()
                + " reached outside the window of rank "
                + each.target()
                + " (MPI_ERR_RMA_RANGE). Check its displacement and size");
      }
    }
  }

  @Override
  public void fence() {
    completeAll("MPI_Win_fence");
    synchronise("MPI_Win_fence");
    fenced = true;
  }

  @Override
  public void lock(Lock kind, int target) {
    comm.check("MPI_Win_lock", target, 0, true);
    if (target != Comm.PROC_NULL) {
      require("MPI_Win_lock", !lockedAll && locked.add(target), "the target is locked already");
      requestLock(
          "MPI_Win_lock",
          kind == Lock.SHARED ? AccessKind.LOCK_SHARED : AccessKind.LOCK_EXCLUSIVE,
          target);
    }
  }

  @Override
  public void unlock(int target) {
    complete("MPI_Win_unlock", target);
    if (target != Comm.PROC_NULL) {
      require("MPI_Win_unlock", !lockedAll && locked.remove(target), "the target is not locked");
      requestLock("MPI_Win_unlock", AccessKind.UNLOCK, target);
    }
  }

  @Override
  public void lockAll() {
    comm.enter("MPI_Win_lock_all");
    require("MPI_Win_lock_all", !lockedAll && locked.isEmpty(), "a target is locked already");
    lockedAll = true;
    requireEpoch("MPI_Win_lock_all", comm.rank());
  }

  @Override
  public void unlockAll() {
    completeAll("MPI_Win_unlock_all");
    require("MPI_Win_unlock_all", lockedAll, "the window is not locked");
    locked.forEach(target -> requestLock("MPI_Win_unlock_all", AccessKind.UNLOCK, target));
    locked.clear();
    lockedAll = false;
  }

  private static void require(String call, boolean holds, String otherwise) {
    if (!holds) {
      throw new MpiException(
          call + ": " + otherwise + " (MPI_ERR_RMA_SYNC). Pair each lock with one unlock");
    }
  }

  @Override
  public void flush(int target) {
    complete("MPI_Win_flush", target);
  }

  @Override
  public void flushAll() {
    completeAll("MPI_Win_flush_all");
  }

  @Override
  public Group group() {
    return comm.groupOf(comm.members());
  }

  @Override
  public void free() {
    completeAll("MPI_Win_free");
    require("MPI_Win_free", !lockedAll && locked.isEmpty(), "a target is still locked");
    synchronise("MPI_Win_free");
    comm.process().transport().closeWindow(comm.id());
    comm.free();
  }
}
