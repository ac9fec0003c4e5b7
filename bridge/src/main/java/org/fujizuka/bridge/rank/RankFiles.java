package org.fujizuka.bridge.rank;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.internal.RankDisk;
import org.fujizuka.mpi.internal.data.Foreign;
import org.fujizuka.protocol.disk.DiskCall;
import org.fujizuka.protocol.disk.DiskCall.Operation;
import org.fujizuka.protocol.disk.DiskResult;
import org.fujizuka.protocol.result.Notice;
import org.fujizuka.storage.posix.Errno;
import org.jspecify.annotations.Nullable;

/**
 * A process's calls on the job's files. As a system call, each gives a negative error number if it
 * fails.
 */
public final class RankFiles {
  private static final Operation[] OPERATIONS = Operation.values();
  private static final long LOCK_RETRY_PS = 1_000_000_000;

  /** Among a lock's numbers: whether it waits. */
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

  /** The last call that met one of Fugaku's limits. */
  Optional<String> lastLimit() {
    return Optional.ofNullable(lastLimit);
  }

  public long perform(Call call) {
    Operation operation = OPERATIONS[call.integer("operation")];
    DiskCall asked =
        new DiskCall(
            operation,
            call.integer("handle"),
            call.text("path"),
            call.integer("other_handle"),
            call.text("other"),
            Stream.of("a", "b", "c", "d", "e").mapToLong(call::word).toArray(),
            new byte[0]);
    String name = operation.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    DiskResult result = disk.call(name, asked);
    boolean locks = operation == Operation.LOCK_FILE || operation == Operation.LOCK_RANGE;
    while (locks && asked.number(WAITS) != 0 && result.error() == Errno.EAGAIN.number) {
      rank.services.compute(LOCK_RETRY_PS);
      result = disk.call(name, asked);
    }
    if (result.error() == DiskResult.ON_HOST) {
      rank.memory.putText(call.word("room"), result.text());
    } else if (result.error() == 0) {
      reply(call, asked, result);
    }
    return answer(name, asked.path().isEmpty() ? names.get(asked.handle()) : asked.path(), result);
  }

  private void reply(Call call, DiskCall asked, DiskResult result) {
    long address = call.word("reply");
    if (asked.operation() == Operation.LIST) {
      long listing = rank.allocate(result.data().length);
      rank.memory.put(listing, result.data());
      rank.memory.putNumbers(address, Long.BYTES, listing);
    } else if (address != 0) {
      rank.memory.put(address, result.data());
    }
    if (asked.operation() == Operation.OPEN) {
      rank.memory.putText(address + result.data().length, result.text());
      names.put((int) result.value(), asked.path());
    } else if (asked.operation() == Operation.CLOSE) {
      names.remove(asked.handle());
    }
  }

  /**
   * A limit that the program may not have met at home is worth a word, whatever it makes of the
   * error.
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

  /** For a mapping that is a copy. */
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
