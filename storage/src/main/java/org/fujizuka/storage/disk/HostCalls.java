package org.fujizuka.storage.disk;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.fujizuka.config.input.ByteText;
import org.fujizuka.protocol.disk.DiskCall;
import org.fujizuka.protocol.disk.FileFlags;
import org.fujizuka.protocol.storage.Piece;
import org.fujizuka.storage.posix.DirectoryEntry;
import org.fujizuka.storage.posix.FileStat;
import org.fujizuka.storage.posix.Libc;
import org.jspecify.annotations.Nullable;

/** System calls on the host's files, by path or by descriptor. Each may throw {@link DiskFault}. */
final class HostCalls {
  static final int AT_FDCWD = -100;
  static final int PATH_BYTES = 4096;

  private static final String OWN_DESCRIPTORS = "/proc/" + ProcessHandle.current().pid() + "/fd/";
  private static final int STATX_BASIC_STATS = 0x7ff;
  private static final int EMPTY_PATH = 0x1000;
  private static final int SEEK_DATA = 3;
  private static final int SEEK_HOLE = 4;
  private static final int ENTRY_BYTES = 1024;
  private static final int ENTRY_TYPE_AT = 18;

  private HostCalls() {}

  /** Like {@link Libc#attempt}, but a failure throws. */
  static long call(Libc function, Object... arguments) {
    long result = function.attempt(arguments);
    if (result < 0) {
      throw new DiskFault((int) -result, "");
    }
    return result;
  }

  /**
   * Returns a file's attributes, or null if it does not exist. A link at the path's end is not
   * followed.
   */
  static @Nullable FileStat statOrNull(String path) {
    byte[] stat = new byte[FileStat.BYTES];
    return Libc.STATX.attempt(AT_FDCWD, path, FileFlags.AT_NO_FOLLOW, STATX_BASIC_STATS, stat) < 0
        ? null
        : new FileStat(stat);
  }

  static FileStat stat(String path) {
    return stat(AT_FDCWD, path, FileFlags.AT_NO_FOLLOW);
  }

  static FileStat stat(int fd) {
    return stat(fd, "", EMPTY_PATH);
  }

  private static FileStat stat(int fd, String path, int flags) {
    byte[] stat = new byte[FileStat.BYTES];
    call(Libc.STATX, fd, path, flags, STATX_BASIC_STATS, stat);
    return new FileStat(stat);
  }

  static int open(String path, int flags, int mode) {
    return (int) call(Libc.OPEN, path, flags | FileFlags.CLOSE_ON_EXEC, mode);
  }

  /** Opens a file, runs some work on it and closes it. A new file gets mode 0600. */
  static void using(String path, int flags, IntConsumer work) {
    int fd = open(path, flags, 0b110_000_000);
    try {
      work.accept(fd);
    } finally {
      Libc.CLOSE.attempt(fd);
    }
  }

  /** A path that leads to an open file, even one that has lost its name. */
  static String pathOf(int fd) {
    return OWN_DESCRIPTORS + fd;
  }

  /** Lists a directory sorted by name, since the host's order differs from run to run. */
  static List<DirectoryEntry> list(String path) {
    long directory = call(Libc.OPENDIR, path);
    List<DirectoryEntry> entries = new ArrayList<>();
    for (long next; (next = Libc.READDIR.attempt(directory)) > 0; ) {
      MemorySegment entry = Libc.view(next, ENTRY_BYTES);
      MemorySegment name = entry.asSlice(ENTRY_TYPE_AT + 1);
      int length = 0;
      while (name.get(JAVA_BYTE, length) != 0) {
        length++;
      }
      entries.add(
          new DirectoryEntry(
              entry.get(JAVA_LONG, 0),
              entry.get(JAVA_BYTE, ENTRY_TYPE_AT),
              ByteText.of(name.asSlice(0, length).toArray(JAVA_BYTE))));
    }
    Libc.CLOSEDIR.attempt(directory);
    entries.sort(Comparator.comparing(DirectoryEntry::isChild).thenComparing(DirectoryEntry::name));
    return entries;
  }

  /** The plain files below a directory, by their paths. */
  static Stream<Map.Entry<String, FileStat>> filesBelow(String path) {
    return below(path, Integer.MAX_VALUE).filter(each -> each.getValue().isRegular());
  }

  /** Walks a tree down to {@code levels} levels, and skips what cannot be read. */
  static Stream<Map.Entry<String, FileStat>> below(String path, int levels) {
    FileStat stat = statOrNull(path);
    if (stat == null) {
      return Stream.of();
    }
    List<DirectoryEntry> entries;
    try {
      entries = stat.isDirectory() && levels > 0 ? list(path) : List.of();
    } catch (DiskFault unreadable) {
      entries = List.of();
    }
    return Stream.concat(
        Stream.of(Map.entry(path, stat)),
        entries.stream()
            .filter(DirectoryEntry::isChild)
            .flatMap(entry -> below(path + "/" + entry.name(), levels - 1)));
  }

  /** Reads a range. The result is shorter only at the file's end. */
  static byte[] read(int fd, long offset, int bytes) {
    byte[] data = new byte[bytes];
    int read = (int) call(Libc.PREAD, fd, data, bytes, offset);
    return read == bytes ? data : Arrays.copyOf(data, read);
  }

  static void write(int fd, long offset, byte[] data) {
    for (int done = 0; done < data.length; ) {
      byte[] rest = done == 0 ? data : Arrays.copyOfRange(data, done, data.length);
      done += (int) call(Libc.PWRITE, fd, rest, rest.length, offset + done);
    }
  }

  /** Visits the parts of a range that are not holes, block by block. */
  static void forEachBlock(int fd, Piece range, Consumer<Piece> work) {
    for (long at = range.offset(), end; at < range.end(); at = end) {
      long start = Libc.LSEEK.attempt(fd, at, SEEK_DATA);
      if (start < 0 || start >= range.end()) {
        return;
      }
      end = Math.min(range.end(), call(Libc.LSEEK, fd, start, SEEK_HOLE));
      for (long block = start; block < end; block += DiskCall.BLOCK_BYTES) {
        work.accept(new Piece(block, Math.min(end - block, DiskCall.BLOCK_BYTES)));
      }
    }
  }

  /** Overwrites a range with zeros. Holes stay holes. */
  static void zero(int fd, Piece range) {
    forEachBlock(fd, range, block -> write(fd, block.offset(), new byte[(int) block.length()]));
  }
}
