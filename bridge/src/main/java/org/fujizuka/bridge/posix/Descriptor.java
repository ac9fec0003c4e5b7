package org.fujizuka.bridge.posix;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.FileMode;
import org.fujizuka.mpi.OpenFile;
import org.fujizuka.mpi.StorageException;
import org.fujizuka.mpi.internal.data.Foreign;
import org.jspecify.annotations.Nullable;

/** A file or a directory that a process has open. Its calls give what the system calls would. */
public final class Descriptor {
  // How it was opened; files.h has the same bits.
  private static final int READS = 1;
  private static final int WRITES = 2;
  private static final int CREATES = 4;
  private static final int EXCLUSIVE = 8;
  private static final int TRUNCATES = 16;
  private static final int APPENDS = 32;
  private static final int DIRECT = 64;
  private static final int DIRECTORY = 128;

  private static final long AT_POSITION = -1;
  private static final long MOST_BYTES = 0x7fff_f000;
  private static final int PIECE_BYTES = 256 << 20;
  private static final long LOCK_RETRY_PS = 1_000_000_000;
  private static final byte[] ZEROS = new byte[256 << 10];

  final Path path;
  private final Posix posix;
  private final int wishes;
  private final @Nullable OpenFile file;
  private List<String> names = List.of();
  private int sharers = 1;
  private boolean locked;

  private Descriptor(Posix posix, Path path, int wishes, @Nullable OpenFile file) {
    this.posix = posix;
    this.path = path;
    this.wishes = wishes;
    this.file = file;
  }

  static Descriptor open(Posix posix, Path path, int wishes) {
    if ((wishes & DIRECTORY) != 0) {
      posix.requireDirectory(path);
      if ((wishes & WRITES) != 0) {
        throw Posix.failure("EISDIR");
      }
      return new Descriptor(posix, path, wishes, null);
    }
    FileMode[] modes =
        Arrays.stream(FileMode.values())
            .filter(mode -> (wishes & bitsOf(mode)) == bitsOf(mode))
            .toArray(FileMode[]::new);
    try {
      return new Descriptor(
          posix, path, wishes, posix.services.storage().open(path.toString(), modes));
    } catch (StorageException failed) {
      if (failed.error().equals("EISDIR") && wishes == READS) {
        return new Descriptor(posix, path, wishes, null);
      }
      throw failed;
    }
  }

  private static int bitsOf(FileMode mode) {
    return switch (mode) {
      case WRITE -> WRITES;
      case CREATE -> CREATES;
      case CREATE_NEW -> CREATES | EXCLUSIVE;
      case TRUNCATE -> WRITES | TRUNCATES;
      case APPEND -> WRITES | APPENDS;
      case DIRECT -> DIRECT;
    };
  }

  public int wishes() {
    return wishes;
  }

  private OpenFile file(int need) {
    if (file == null || (wishes & need) != need) {
      throw Posix.failure(file == null ? "EISDIR" : "EBADF");
    }
    return file;
  }

  Descriptor share() {
    sharers++;
    return this;
  }

  void release() {
    if (--sharers == 0 && file != null) {
      file.close();
    }
  }

  long size() {
    return file == null ? -1 : file.size();
  }

  private Buffer bytesAt(long address, long bytes) {
    return new Foreign(posix.memory, address).buffer(bytes, Datatype.BYTE);
  }

  /** A long one goes in pieces, which bounds the emulator's memory. */
  public long read(long address, long wanted, long offset) {
    OpenFile source = file(READS);
    long bytes = wanted < 0 ? MOST_BYTES : Math.min(wanted, MOST_BYTES);
    long done = 0;
    for (boolean more = bytes > 0; more; ) {
      Buffer piece = bytesAt(address + done, Math.min(bytes - done, PIECE_BYTES));
      long read = offset == AT_POSITION ? source.read(piece) : source.readAt(offset + done, piece);
      done += read;
      more = read == piece.bytes() && done < bytes;
    }
    return done;
  }

  public long write(long address, long wanted, long offset) {
    long bytes = wanted < 0 ? MOST_BYTES : Math.min(wanted, MOST_BYTES);
    Buffer data = isZeros(address, bytes) ? Buffer.ofSize(bytes) : bytesAt(address, bytes);
    if (offset == AT_POSITION) {
      file(WRITES).write(data);
    } else {
      file(WRITES).writeAt(offset, data);
    }
    return bytes;
  }

  void write(byte[] bytes) {
    file(WRITES).write(Buffer.of(bytes));
  }

  /** Zeros are kept as a size, so that a benchmark's files take no memory and no disk. */
  private boolean isZeros(long address, long bytes) {
    if (bytes < ZEROS.length) {
      return false;
    }
    byte[] block = new byte[ZEROS.length];
    for (long at = 0; at < bytes; at += block.length) {
      posix.memory.read(
          new long[] {address + Math.min(at, bytes - block.length), block.length}, 1, block, 0);
      if (!Arrays.equals(block, ZEROS)) {
        return false;
      }
    }
    return true;
  }

  public long seek(long offset, int whence) {
    OpenFile own = file(0);
    own.seek(
        switch (whence) {
          case 0 -> offset;
          case 1 -> own.position() + offset;
          case 2 -> own.size() + offset;
          default -> throw Posix.failure("EINVAL");
        });
    return own.position();
  }

  public long sync() {
    Optional.ofNullable(file).ifPresent(OpenFile::sync);
    return 0;
  }

  public long truncate(long size) {
    file(WRITES).truncate(size);
    return 0;
  }

  public long lock(boolean takes, boolean waits) {
    if (locked && !takes) {
      file(0).unlock();
    }
    while (takes && !file(0).tryLock()) {
      if (!waits) {
        throw Posix.failure("EAGAIN");
      }
      posix.services.compute(LOCK_RETRY_PS);
    }
    locked = takes;
    return 0;
  }

  /**
   * Writes the name of a directory's entry. Returns 0 past the last, and else whether it is a
   * directory, as a bit.
   */
  public long entry(long index, long address) {
    if (index == 0) {
      names =
          Stream.concat(
                  Stream.of(".", ".."), posix.services.storage().list(path.toString()).stream())
              .toList();
    }
    if (index < 0 || index >= names.size()) {
      return 0;
    }
    String name = names.get((int) index);
    posix.memory.putText(address, name);
    return index < 2 || posix.attempt(() -> posix.sizeOf(path.resolve(name))) == -1
        ? DIRECTORY
        : READS;
  }
}
