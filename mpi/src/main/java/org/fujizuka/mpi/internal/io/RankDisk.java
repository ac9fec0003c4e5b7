package org.fujizuka.mpi.internal.io;

import static java.util.Objects.requireNonNull;
import static org.fujizuka.protocol.disk.DiskCall.BLOCK_BYTES;
import static org.fujizuka.protocol.disk.DiskCall.MOST_CARRIED_BYTES;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.fujizuka.actors.rank.RankContext;
import org.fujizuka.actors.statistics.TimeUse;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.protocol.disk.DiskCall;
import org.fujizuka.protocol.disk.DiskCall.Operation;
import org.fujizuka.protocol.disk.DiskRequest;
import org.fujizuka.protocol.disk.DiskResult;
import org.fujizuka.protocol.storage.FileCall;
import org.fujizuka.protocol.storage.MetaOperation;
import org.jspecify.annotations.Nullable;

/**
 * A rank's file calls. The submitter's disk executes each one, and then the rank waits for as long
 * as its node's LLIO client needs. A failure is a result, not an exception.
 */
public final class RankDisk {
  /** The variable that has the script's umask, in octal. */
  public static final String UMASK = "FUJIZUKA_UMASK";

  private final MpiProcess process;
  private final RankContext context;
  private final long windowPs;

  /** The handles of the open files, each with whether the LLIO client has opened it too. */
  private final Map<Integer, Boolean> open = new LinkedHashMap<>(2);

  private String directory = "";
  private boolean answered;
  private boolean inCall;
  private @Nullable Runnable afterCall;

  RankDisk(MpiProcess process, RankContext context) {
    this.process = process;
    this.context = context;
    windowPs = process.launch().machine().network().hopPs();
  }

  /**
   * Sets the working directory if it is not {@code mpiexec}'s. This must precede the first call.
   */
  public void startIn(String path) {
    directory = path;
  }

  /** Called when the LLIO client has answered. */
  public void resume() {
    answered = true;
  }

  /** Makes any call but a read or a write. {@code name} is how reports refer to it. */
  public DiskResult call(String name, DiskCall call) {
    return call(name, call, done -> done);
  }

  /** {@code moving} transfers the remaining data once the disk has accepted the call. */
  private DiskResult call(String name, DiskCall call, UnaryOperator<DiskResult> moving) {
    process.requireOwner(name);
    inCall = true;
    boolean begun = process.endpoint().beginUse(TimeUse.IO);
    try {
      return process
          .waits()
          .inFileCall(
              name,
              () -> {
                waitFor(flushBefore(call));
                DiskResult accepted = execute(call);
                if (accepted.error() == 0 && call.operation() == Operation.OPEN) {
                  open.put((int) accepted.value(), accepted.timed() instanceof FileCall.Open);
                } else if (call.operation() == Operation.CLOSE) {
                  open.remove(call.handle());
                }
                DiskResult result = accepted.error() == 0 ? moving.apply(accepted) : accepted;
                waitFor(accepted.timed());
                return result;
              });
    } finally {
      process.endpoint().endUse(begun);
      inCall = false;
      Runnable then = afterCall;
      afterCall = null;
      if (then != null) {
        then.run();
      }
    }
  }

  public boolean isInCall() {
    return inCall;
  }

  /** Defers an action to the end of the call, since a signal does not interrupt a file call. */
  public void afterCall(Runnable then) {
    afterCall = then;
  }

  /** What a sync, a close or an unlock promises must have happened before it takes effect. */
  private @Nullable FileCall flushBefore(DiskCall call) {
    MetaOperation operation =
        switch (call.operation()) {
          case SYNC -> MetaOperation.SYNC;
          case CLOSE -> MetaOperation.CLOSE;
          default -> call.releasesLock() ? MetaOperation.UNLOCK : null;
        };
    return operation != null && open.getOrDefault(call.handle(), false)
        ? new FileCall.OnFile(call.handle(), operation, null)
        : null;
  }

  private DiskResult execute(DiskCall call) {
    Endpoint endpoint = process.endpoint();
    DiskResult result;
    do {
      long atPs = endpoint.clockPs();
      context.disk().queue(new DiskRequest(atPs, endpoint.node(), process.rank(), directory, call));
      endpoint.spend(windowPs);
      process.waits().sleep();
      result = context.disk().result(process.rank(), (atPs / windowPs + 1) * windowPs);
    } while (result.error() == DiskResult.AGAIN);
    directory = "";
    return result;
  }

  private void waitFor(@Nullable FileCall timed) {
    if (timed != null) {
      answered = false;
      context.callFile(process.endpoint().clockPs(), timed);
      while (!answered) {
        process.pause();
      }
    }
  }

  /** The result's value is the number of bytes read. */
  public DiskResult read(int handle, long offset, Buffer into) {
    boolean real = Packing.hasContents(into);
    return call(
        "read",
        DiskCall.onFile(Operation.READ, handle, offset, into.bytes(), real ? 1 : 0),
        accepted -> {
          if (!real || accepted.value() <= MOST_CARRIED_BYTES) {
            Packing.write(into, accepted.data());
            return accepted;
          }
          Buffer dense = Packing.isDense(into) ? into : Packing.allocate(accepted.value(), true);
          DiskResult result = readBlocks(handle, offset, dense.slice(0, accepted.value()));
          if (!Packing.isDense(into)) {
            Packing.copy(dense, into);
          }
          return result;
        });
  }

  private DiskResult readBlocks(int handle, long offset, Buffer into) {
    for (long at = 0; at < into.bytes(); at += BLOCK_BYTES) {
      long bytes = Math.min(into.bytes() - at, BLOCK_BYTES);
      DiskResult block = move(DiskCall.onFile(Operation.READ_BLOCK, handle, offset + at, bytes));
      if (block.error() != 0) {
        return block;
      }
      Packing.write(into.slice(at, bytes), block.data());
    }
    return DiskResult.of(into.bytes());
  }

  /** The result's value is the offset at which the data was written. */
  public DiskResult write(int handle, long offset, Buffer from) {
    boolean real = Packing.hasContents(from);
    DiskCall call = DiskCall.onFile(Operation.WRITE, handle, offset, from.bytes(), real ? 1 : 0);
    if (!real) {
      return call("write", call);
    } else if (from.bytes() <= MOST_CARRIED_BYTES) {
      return call("write", call.carrying(requireNonNull(Packing.read(from))));
    }
    return call("write", call, accepted -> writeBlocks(call, accepted, Packing.dense(from)));
  }

  private DiskResult writeBlocks(DiskCall write, DiskResult accepted, Buffer from) {
    int appends = write.number(0) == DiskCall.AT_END ? 1 : 0;
    for (long at = 0; at < from.bytes(); at += BLOCK_BYTES) {
      byte[] data = Packing.read(from.slice(at, Math.min(from.bytes() - at, BLOCK_BYTES)));
      DiskResult block =
          move(
              DiskCall.onFile(Operation.WRITE_BLOCK, write.handle(), accepted.value() + at, appends)
                  .carrying(requireNonNull(data)));
      if (block.error() != 0) {
        return block;
      }
    }
    return accepted;
  }

  /** Moves a block at once, in no virtual time. */
  public DiskResult move(DiskCall block) {
    return context.disk().move(process.rank(), block);
  }

  boolean isOpen(int handle) {
    return open.containsKey(handle);
  }

  public void closeAll() {
    List.copyOf(open.keySet())
        .forEach(handle -> call("close", DiskCall.onFile(Operation.CLOSE, handle)));
  }
}
