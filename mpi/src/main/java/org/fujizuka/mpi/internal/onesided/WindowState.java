package org.fujizuka.mpi.internal.onesided;

import java.lang.foreign.MemorySegment;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Group;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.call.Agreement;
import org.fujizuka.mpi.internal.collective.call.Invocation;
import org.fujizuka.mpi.internal.communicator.CommFactory;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.data.Signatures;
import org.fujizuka.mpi.internal.endpoint.Faults;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.protocol.PeerMessage.AccessKind;
import org.fujizuka.protocol.mpi.CallSite;
import org.fujizuka.protocol.result.Fault;
import org.jspecify.annotations.Nullable;

/** One rank's state in a window, for programs in any language. */
public final class WindowState {
  /** How a window gets its memory, by the names of the {@code MPI_WIN_FLAVOR_} constants. */
  public enum Flavor {
    CREATE("MPI_Win_create"),
    ALLOCATE("MPI_Win_allocate"),
    DYNAMIC("MPI_Win_create_dynamic"),
    SHARED("MPI_Win_allocate_shared");

    private final String call;

    Flavor(String call) {
      this.call = call;
    }
  }

  private final CommState comm;
  private final Flavor flavor;
  private final CallSite creation;
  private final WindowOrigin origin;
  private final WindowTarget target;
  private final Epochs epochs;
  private boolean isHandleLost;

  private WindowState(CommState comm, Flavor flavor, ExposedMemory memory) {
    this.comm = comm;
    this.flavor = flavor;
    creation = faults().site(flavor.call);
    origin = new WindowOrigin(comm, flavor == Flavor.SHARED);
    target = new WindowTarget(comm, memory, flavor == Flavor.SHARED, this::onFinalize);
    epochs = new Epochs(comm, origin, target);
  }

  /** Collective. A dynamic window starts with an empty {@code memory}, and its unit is 1. */
  public static WindowState create(CommState parent, Flavor flavor, Buffer memory, long unitBytes) {
    parent.requireIntra(flavor.call);
    ExposedMemory exposed = new ExposedMemory(unitBytes);
    if (flavor != Flavor.DYNAMIC) {
      exposed.attach(0, withoutGaps(flavor.call, memory));
    }
    CommState comm = CommFactory.duplicate(parent, flavor.call);
    WindowState window = new WindowState(comm, flavor, exposed);
    comm.process().transport().openWindow(comm.id(), window.target);
    Agreement.allHold(Invocation.next(comm, flavor.call), true);
    return window;
  }

  /** Checks the communicator of {@code MPI_Win_allocate_shared}. */
  public static void requireOneNode(CommState parent) {
    String name = Flavor.SHARED.call;
    parent.requireIntra(name);
    if (!parent.members().stream().allMatch(parent.process().endpoint()::sharesNodeWith)) {
      throw new MpiException(
          name
              + ": the communicator spans several nodes (MPI_ERR_RMA_SHARED). Pass one from"
              + " MPI_Comm_split_type with MPI_COMM_TYPE_SHARED");
    }
  }

  /** The first step of that call: each rank gives as many numbers, and gets those of all. */
  public static long[] gatherOnNode(CommState parent, long... own) {
    int ranks = parent.members().size();
    long[] all = new long[ranks * own.length];
    System.arraycopy(own, 0, all, parent.rank() * own.length, own.length);
    Parts parts = Parts.even(Buffer.of(MemorySegment.ofArray(all)), ranks, 1);
    Invocation step = Invocation.next(parent, Flavor.SHARED.call).among(parent.members());
    step.withScratch(() -> step.nested(Collective.ALLGATHER, Operands.of(parts)));
    return all;
  }

  private static Buffer withoutGaps(String call, Buffer memory) {
    if (!Packing.isDense(Packing.required(memory))) {
      throw new MpiException(call + ": the memory has gaps (MPI_ERR_BUFFER). Pass a plain array");
    }
    return memory;
  }

  public Flavor flavor() {
    return flavor;
  }

  public Epochs epochs() {
    return epochs;
  }

  public Group group() {
    return comm.groupOf(comm.members());
  }

  public void requireFlavor(String call, Flavor needed) {
    comm.enter(call);
    if (flavor != needed) {
      throw new MpiException(
          call
              + ": the window comes from "
              + flavor.call
              + " (MPI_ERR_RMA_FLAVOR). Make it with "
              + needed.call);
    }
  }

  public void attach(long address, Buffer memory) {
    requireFlavor("MPI_Win_attach", Flavor.DYNAMIC);
    target.memory.attach(address, withoutGaps("MPI_Win_attach", memory));
  }

  public void detach(long address) {
    requireFlavor("MPI_Win_detach", Flavor.DYNAMIC);
    target.memory.detach(address);
  }

  public void access(AccessCall call) {
    var _ = start(call, false);
  }

  public Request request(AccessCall call) {
    return AccessRequest.of(comm, call.name(), start(call, true));
  }

  /** Returns null if there is nothing to move. */
  private @Nullable Transfer start(AccessCall call, boolean hasRequest) {
    AccessCall.Target where = call.target();
    comm.check(call.name(), where.rank(), 0, true);
    if (where.rank() == Comm.PROC_NULL) {
      return null;
    } else if (where.displacement() < 0 && flavor != Flavor.DYNAMIC) {
      throw new MpiException(
          call.name()
              + ": the displacement is "
              + where.displacement()
              + " (MPI_ERR_DISP). Give 0 or more");
    }
    int epoch = epochs.admit(call.name(), where.rank(), hasRequest);
    if (call.kind() != AccessKind.COMPARE_AND_SWAP) {
      checkMatch(call, call.sent(), call.sent().bytes() > where.bytes());
      checkMatch(call, call.fetched(), call.fetches() && call.fetched().bytes() < where.bytes());
    }
    return call.bytes() == 0 ? null : origin.start(call, epoch, hasRequest);
  }

  /** The two ends must match as those of a message do, which Open MPI does not check. */
  @SuppressWarnings("ReferenceEquality") // Comparing two derived types would walk them.
  private void checkMatch(AccessCall call, Buffer own, boolean truncates) {
    AccessCall.Target where = call.target();
    if (!truncates && (own.bytes() == 0 || own.type() == where.layout())) {
      return;
    }
    Buffer theirs = Buffer.ofSize(where.count(), where.layout());
    long common = Math.min(own.bytes(), theirs.bytes());
    if (truncates || Signatures.differ(Signatures.of(own, common), Signatures.of(theirs, common))) {
      faults()
          .report(
              Fault.Kind.TYPE_MISMATCH,
              faults().site(call.name()),
              () ->
                  "its %s has %s at the origin, but %s at the target. Give both ends the same elements."
                      .formatted(call.name(), describe(own), describe(theirs)));
    }
  }

  private static String describe(Buffer buffer) {
    return buffer.bytes() + " bytes of " + Signatures.describe(buffer);
  }

  public void flush(String call, int rank, boolean isLocal) {
    comm.check(call, rank, 0, true);
    if (rank != Comm.PROC_NULL) {
      complete(call, rank, isLocal);
    }
  }

  public void flushAll(String call, boolean isLocal) {
    comm.enter(call);
    complete(call, WindowOrigin.ALL, isLocal);
  }

  private void complete(String call, int rank, boolean isLocal) {
    if (origin.hasNothingFor(rank, isLocal)) {
      origin.flushInVain(call, rank);
    }
    if (isLocal) {
      origin.completeLocally(call, rank);
    } else {
      origin.complete(call, rank, epochs::onFlush);
    }
  }

  /** {@code MPI_Win_sync}. The window has one copy, so it only lets accesses and time go on. */
  public void sync() {
    comm.enter("MPI_Win_sync");
    origin.poll("MPI_Win_sync");
  }

  /** Collective. */
  public void free() {
    String call = "MPI_Win_free";
    comm.enter(call);
    epochs.checkClosed(call, faults().site(call));
    origin.complete(
        call,
        WindowOrigin.ALL,
        () -> {
          Agreement.allHold(Invocation.next(comm, call), true);
          comm.process().transport().closeWindow(comm.id());
          comm.free();
        });
  }

  /** A handle counts as lost from when its variable gets another's until a copy of it is used. */
  public void setHandleLost(boolean lost) {
    isHandleLost = lost;
  }

  /** Programs often free the memory just before the window, which harms only a later access. */
  public void onMemoryFreed() {
    target.conflicts.forbidAccesses(creation);
  }

  /** A program need not free its windows, but one that it has lost is a leak. */
  private void onFinalize() {
    epochs.checkClosed("MPI_Finalize", creation);
    if (isHandleLost) {
      faults()
          .report(
              Fault.Kind.WINDOW_MEMORY,
              creation,
              () ->
                  "it overwrote the handle of a window with another's, and never freed the first."
                      + " Call MPI_Win_free before the variable is used again.");
    }
  }

  private Faults faults() {
    return comm.process().endpoint().faults();
  }
}
