package org.fujizuka.mpi.internal.io;

import static java.util.Objects.requireNonNull;
import static org.fujizuka.protocol.disk.DiskCall.BLOCK_BYTES;
import static org.fujizuka.protocol.disk.DiskCall.MOST_CARRIED_BYTES;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.fujizuka.actors.rank.RankContext;
import org.fujizuka.actors.statistics.RankLog;
import org.fujizuka.actors.statistics.TimeUse;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.group.Ids;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.protocol.FileResult;
import org.fujizuka.protocol.disk.DiskCall;
import org.fujizuka.protocol.disk.DiskRequest;
import org.fujizuka.protocol.disk.DiskResult;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.recording.FileUse;
import org.fujizuka.protocol.storage.FileCall;
import org.fujizuka.protocol.storage.MetaOperation;
import org.fujizuka.storage.file.AreaPath;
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

  /** The paths of the open files, if the launch is recorded. */
  private @Nullable Map<Integer, AreaPath> paths;

  private String directory = "";
  private boolean answered;
  private boolean inCall;
  private @Nullable Runnable afterCall;
  private @Nullable FileThread thread;

  /** When the result of the call that is queued for the disk is due, or negative if none is. */
  private long queuedUntilPs = -1;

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

  /** Called when the LLIO client has answered. Returns whether the program can continue. */
  public boolean resume(FileResult answer) {
    if (answer == FileResult.DONE_IN_BACKGROUND) {
      requireNonNull(thread).resume();
      return false;
    }
    answered = true;
    return true;
  }

  /** Has the rank's {@link FileThread} run some work, which makes file calls and throws nothing. */
  Operation inBackground(Context of, Runnable work) {
    if (thread == null) {
      thread = new FileThread(process, context);
    }
    return thread.submit(of, work);
  }

  /** Returns the file thread if it is the caller, and null for the program. */
  private @Nullable FileThread callingThread() {
    return thread != null && thread.isRunning() ? thread : null;
  }

  private long clockPs() {
    return callingThread() == null ? process.endpoint().clockPs() : context.nowPs();
  }

  private void pauseUntil(long untilPs) {
    FileThread caller = callingThread();
    if (caller == null) {
      process.endpoint().advanceTo(untilPs);
      process.waits().sleep();
    } else {
      caller.pauseUntil(untilPs);
    }
  }

  /**
   * Waits before another attempt to take a lock, and returns for how long. If many ranks want it,
   * their attempts must thin out and must not coincide, or there would be ranks squared of them.
   */
  long pauseForLock(long waitedPs) {
    long picos =
        process.launch().machine().storage().client().lockRetryPs()
            + Math.floorMod(Ids.of(process.rank(), waitedPs), waitedPs / 16 + 1);
    boolean begun = callingThread() == null && process.endpoint().beginUse(TimeUse.IO);
    pauseUntil(clockPs() + picos);
    process.endpoint().endUse(begun);
    return picos;
  }

  /** Makes any call but a read or a write. {@code name} is how reports refer to it. */
  public DiskResult call(String name, DiskCall call) {
    return call(name, call, done -> done);
  }

  /** {@code moving} transfers the remaining data once the disk has accepted the call. */
  private DiskResult call(String name, DiskCall call, UnaryOperator<DiskResult> moving) {
    if (callingThread() != null) {
      return perform(call, moving);
    }
    process.requireOwner(name);
    inCall = true;
    boolean begun = process.endpoint().beginUse(TimeUse.IO);
    try {
      return process.waits().inFileCall(name, () -> perform(call, moving));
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

  private DiskResult perform(DiskCall call, UnaryOperator<DiskResult> moving) {
    waitFor(flushBefore(call));
    DiskResult accepted = execute(call);
    if (accepted.error() == 0 && call.operation() == DiskCall.Operation.OPEN) {
      open.put((int) accepted.value(), accepted.timed() instanceof FileCall.Open);
    } else if (call.operation() == DiskCall.Operation.CLOSE) {
      open.remove(call.handle());
    }
    DiskResult result = accepted.error() == 0 ? moving.apply(accepted) : accepted;
    waitFor(accepted.timed());
    RankLog log = context.log();
    if (log != null) {
      record(call, accepted.timed(), log);
    }
    return result;
  }

  private void record(DiskCall call, @Nullable FileCall timed, RankLog log) {
    paths = paths == null ? new HashMap<>(2) : paths;
    FileCall.OnPath named =
        timed instanceof FileCall.Open opened
            ? opened.lookUp()
            : timed instanceof FileCall.OnPath other ? other : null;
    AreaPath path =
        named == null ? paths.get(call.handle()) : new AreaPath(named.area(), named.path());
    if (path == null) {
      return;
    } else if (timed instanceof FileCall.Open opened) {
      paths.put(opened.handle(), path);
    } else if (call.operation() == DiskCall.Operation.CLOSE) {
      paths.remove(call.handle());
    }
    long read = timed instanceof FileCall.Read each ? each.range().length() : 0;
    long written = timed instanceof FileCall.Write each ? each.range().length() : 0;
    if (callingThread() == null) {
      log.useFile(
          new FileUse(
              path.toString(),
              path.area(),
              process.rank(),
              1,
              read + written > 0 ? 1 : 0,
              read,
              written,
              BigInteger.ZERO),
          clockPs());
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
    DiskResult result;
    do {
      // The disk takes one call of a rank at a time, from the program or from the file thread.
      while (queuedUntilPs >= 0) {
        pauseUntil(queuedUntilPs + 1);
      }
      long atPs = clockPs();
      int node = process.endpoint().node();
      context.disk().queue(new DiskRequest(atPs, node, process.rank(), directory, call));
      queuedUntilPs = atPs + windowPs;
      pauseUntil(queuedUntilPs);
      queuedUntilPs = -1;
      result = context.disk().result(process.rank(), (atPs / windowPs + 1) * windowPs);
    } while (result.error() == DiskResult.AGAIN);
    directory = "";
    return result;
  }

  private void waitFor(@Nullable FileCall timed) {
    FileThread caller = callingThread();
    if (caller != null) {
      caller.endIfStopped();
    }
    if (timed != null && caller != null) {
      caller.await(timed);
    } else if (timed != null) {
      answered = false;
      context.callFile(process.endpoint().clockPs(), timed, FileResult.DONE);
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
        DiskCall.onFile(DiskCall.Operation.READ, handle, offset, into.bytes(), real ? 1 : 0),
        accepted -> {
          if (!real || accepted.value() <= MOST_CARRIED_BYTES) {
            Packing.write(into, accepted.data());
            return accepted;
          }
          return readBlocks(handle, offset, into, accepted.value());
        });
  }

  private DiskResult readBlocks(int handle, long offset, Buffer into, long total) {
    for (long at = 0; at < total; at += BLOCK_BYTES) {
      long bytes = Math.min(total - at, BLOCK_BYTES);
      DiskResult block =
          move(DiskCall.onFile(DiskCall.Operation.READ_BLOCK, handle, offset + at, bytes));
      if (block.error() != 0) {
        return block;
      }
      var _ = Packing.move(into, at, block.data(), block.data().length, true);
    }
    return DiskResult.of(total);
  }

  /** The result's value is the offset at which the data was written. */
  public DiskResult write(int handle, long offset, Buffer from) {
    boolean real = Packing.hasContents(from);
    DiskCall call =
        DiskCall.onFile(DiskCall.Operation.WRITE, handle, offset, from.bytes(), real ? 1 : 0);
    if (!real) {
      return call("write", call);
    } else if (from.bytes() <= MOST_CARRIED_BYTES) {
      return call("write", call.carrying(requireNonNull(Packing.read(from))));
    }
    return call("write", call, accepted -> writeBlocks(call, accepted, from));
  }

  private DiskResult writeBlocks(DiskCall write, DiskResult accepted, Buffer from) {
    int appends = write.number(0) == DiskCall.AT_END ? 1 : 0;
    for (long at = 0; at < from.bytes(); at += BLOCK_BYTES) {
      byte[] data = new byte[(int) Math.min(from.bytes() - at, BLOCK_BYTES)];
      var _ = Packing.move(from, at, data, data.length, false);
      DiskResult block =
          move(
              DiskCall.onFile(
                      DiskCall.Operation.WRITE_BLOCK,
                      write.handle(),
                      accepted.value() + at,
                      appends)
                  .carrying(data));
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
    if (thread != null) {
      thread.stop();
    }
    List.copyOf(open.keySet())
        .forEach(handle -> call("close", DiskCall.onFile(DiskCall.Operation.CLOSE, handle)));
  }
}
