package org.fujizuka.bridge.rank;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.fujizuka.actors.statistics.TimeUse;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.internal.data.Foreign;
import org.fujizuka.mpi.internal.io.RankDisk;
import org.fujizuka.protocol.disk.DiskCall;
import org.fujizuka.protocol.disk.DiskCall.Operation;
import org.fujizuka.protocol.disk.DiskResult;
import org.fujizuka.protocol.result.Notice;
import org.fujizuka.storage.posix.Errno;
import org.jspecify.annotations.Nullable;

/**
 * Performs a process's POSIX calls on the job's files. Like a system call, each returns a negative
 * error number if it fails.
 */
public final class RankFiles {
  private static final Operation[] OPERATIONS = Operation.values();

  /** The index of the argument that says whether a lock call waits. */
  private static final int WAITS = 4;

  private final NativeRank rank;
  private final RankDisk disk;

  /** The path by which each open file was named. */
  private final Int2ObjectMap<String> names = new Int2ObjectOpenHashMap<>(0);

  private @Nullable String lastLimit;

  RankFiles(NativeRank rank, String directory) {
    this.rank = rank;
    disk = rank.services.disk();
    disk.startIn(directory);
  }

  /** Describes the last call that ran into one of Fugaku's limits. */
  Optional<String> lastLimit() {
    return Optional.ofNullable(lastLimit);
  }

  public long perform(Call call) {
    Operation operation = OPERATIONS[call.integer("operation")];
    DiskCall request =
        new DiskCall(
            operation,
            call.integer("handle"),
            call.text("path"),
            call.integer("other_handle"),
            call.text("other"),
            Stream.of("a", "b", "c", "d", "e").mapToLong(call::word).toArray(),
            new byte[0]);
    String name = operation.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    DiskResult result = disk.call(name, request);
    boolean locks = operation == Operation.LOCK_FILE || operation == Operation.LOCK_RANGE;
    while (locks && request.number(WAITS) != 0 && result.error() == Errno.EAGAIN.number) {
      long retryPs = rank.services.machine().storage().client().lockRetryPs();
      rank.services.countAs(TimeUse.IO, () -> rank.services.compute(retryPs));
      result = disk.call(name, request);
    }
    if (result.error() == DiskResult.ON_HOST) {
      rank.memory.putText(call.word("host_path"), result.text());
    } else if (result.error() == 0) {
      reply(call, request, result);
    }
    return answer(
        name, request.path().isEmpty() ? names.get(request.handle()) : request.path(), result);
  }

  private void reply(Call call, DiskCall request, DiskResult result) {
    long address = call.word("reply");
    if (request.operation() == Operation.LIST) {
      long listing = rank.allocate(result.data().length);
      rank.memory.put(listing, result.data());
      rank.memory.putNumbers(address, Long.BYTES, listing);
    } else if (address != 0) {
      rank.memory.put(address, result.data());
    }
    if (request.operation() == Operation.OPEN) {
      rank.memory.putText(address + result.data().length, result.text());
      names.put((int) result.value(), request.path());
    } else if (request.operation() == Operation.CLOSE) {
      names.remove(request.handle());
    }
  }

  /**
   * Returns a call's result. A call that runs into a limit of Fugaku also gets a warning, since the
   * program may ignore the error.
   */
  private long answer(String name, @Nullable String path, DiskResult result) {
    if (result.error() == 0) {
      return result.value();
    }
    Errno error = Errno.of(result.error());
    if (Set.of(Errno.ENOSPC, Errno.EMFILE, Errno.EBUSY, Errno.EDQUOT, Errno.ESTALE)
        .contains(error)) {
      lastLimit = name + " " + path + " (" + error + "): " + result.text();
      rank.services.notice(Notice.Kind.FILE_LIMIT, lastLimit);
    }
    return -result.error();
  }

  public long readOrWrite(Call call) {
    int handle = call.integer("handle");
    long bytes = call.word("bytes");
    Buffer buffer = new Foreign(rank.memory, call.word("buf")).buffer(bytes, Datatype.BYTE);
    if (call.integer("writes") == 0) {
      return answer("read", names.get(handle), disk.read(handle, call.word("offset"), buffer));
    } else if (bytes == 0) {
      return 0;
    }
    long offset =
        answer("write", names.get(handle), disk.write(handle, call.word("offset"), buffer));
    if (offset >= 0 && call.word("end") != 0) {
      rank.memory.putNumbers(call.word("end"), Long.BYTES, offset + bytes);
    }
    return offset < 0 ? offset : bytes;
  }

  /** Moves a block of a mapping that is a private copy, on a worker that cannot reach the file. */
  public long moveBlock(Call call) {
    Operation operation = OPERATIONS[call.integer("operation")];
    int bytes = (int) call.word("bytes");
    DiskCall block = DiskCall.onFile(operation, call.integer("handle"), call.word("offset"), bytes);
    if (operation == Operation.MERGE_BLOCK) {
      byte[] newAndOld = new byte[2 * bytes];
      rank.memory.read(
          new long[] {call.word("buf"), bytes, call.word("original"), bytes}, 2, newAndOld, 0);
      block = block.carrying(newAndOld);
    }
    DiskResult result = disk.move(block);
    rank.memory.put(call.word("buf"), result.data());
    return answer("map", names.get(block.handle()), result);
  }
}
