package org.fujizuka.mpi.internal.io;

import static java.util.Objects.requireNonNull;
import static org.fujizuka.protocol.disk.DiskCall.BLOCK_BYTES;
import static org.fujizuka.protocol.disk.DiskCall.MOST_CARRIED_BYTES;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.fujizuka.actors.rank.RankContext;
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
 * A rank's file calls. The submitter's disk carries each out, and then the rank waits as long as
 * its node's LLIO client takes for it. A failure is a result, not an exception.
 */
public final class RankDisk {
  /** The variable that has the script's umask, in octal. */
  public static final String UMASK = "FUJIZUKA_UMASK";

  private final MpiProcess process;
  private final RankContext context;
  private final long windowPs;

  /** The open files, and whether the client knows each. */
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

  /** Before its first call, if it does not start in {@code mpiexec}'s working directory. */
  public void startIn(String path) {
    directory = path;
  }

  /** The client has answered. */
  public void resume() {
    answered = true;
  }

  /** Any call but a read or a write. {@code name} is what a report calls it. */
  public DiskResult call(String name, DiskCall call) {
    return call(name, call, done -> done);
  }

  /** {@code moving} does what is left of the call once the disk has agreed to it. */
  private DiskResult call(String name, DiskCall call, UnaryOperator<DiskResult> moving) {
    process.requireOwner(name);
    inCall = true;
    try {
      return process
          .waits()
          .inFileCall(
              name,
              () -> {
                waitFor(flushBefore(call));
                DiskResult agreed = execute(call);
                if (agreed.error() == 0 && call.operation() == Operation.OPEN) {
                  open.put((int) agreed.value(), agreed.timed() instanceof FileCall.Open);
                } else if (call.operation() == Operation.CLOSE) {
                  open.remove(call.handle());
                }
                DiskResult result = agreed.error() == 0 ? moving.apply(agreed) : agreed;
                waitFor(agreed.timed());
                return result;
              });
    } finally {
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

  /** For a signal, which does not break a file call off. */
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

  /** Gives the bytes read. */
  public DiskResult read(int handle, long offset, Buffer into) {
    boolean real = Packing.hasContents(into);
    return call(
        "read",
        DiskCall.onFile(Operation.READ, handle, offset, into.bytes(), real ? 1 : 0),
        agreed -> {
          if (!real || agreed.value() <= MOST_CARRIED_BYTES) {
            Packing.write(into, agreed.data());
            return agreed;
          }
          Buffer dense = Packing.isDense(into) ? into : Packing.allocate(agreed.value(), true);
          DiskResult result = readBlocks(handle, offset, dense.slice(0, agreed.value()));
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

  /** Gives the offset written at. */
  public DiskResult write(int handle, long offset, Buffer from) {
    boolean real = Packing.hasContents(from);
    DiskCall call = DiskCall.onFile(Operation.WRITE, handle, offset, from.bytes(), real ? 1 : 0);
    if (!real) {
      return call("write", call);
    } else if (from.bytes() <= MOST_CARRIED_BYTES) {
      return call("write", call.carrying(requireNonNull(Packing.read(from))));
    }
    return call("write", call, agreed -> writeBlocks(call, agreed, Packing.dense(from)));
  }

  private DiskResult writeBlocks(DiskCall write, DiskResult agreed, Buffer from) {
    int appends = write.number(0) == DiskCall.AT_END ? 1 : 0;
    for (long at = 0; at < from.bytes(); at += BLOCK_BYTES) {
      byte[] data = Packing.read(from.slice(at, Math.min(from.bytes() - at, BLOCK_BYTES)));
      DiskResult block =
          move(
              DiskCall.onFile(Operation.WRITE_BLOCK, write.handle(), agreed.value() + at, appends)
                  .carrying(requireNonNull(data)));
      if (block.error() != 0) {
        return block;
      }
    }
    return agreed;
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
