package org.fujizuka.protocol.disk;

/**
 * What a rank does to the submitter's disk, in the terms of Linux's system calls.
 *
 * @param handle an open file; with a path, the directory where that starts, or {@link #CURRENT}
 * @param path empty for the handle's own file
 * @param other a second path, which starts at {@code otherHandle}
 * @param numbers the arguments that the operation lists
 */
public record DiskCall(
    Operation operation,
    int handle,
    String path,
    int otherHandle,
    String other,
    long[] numbers,
    byte[] data) {
  /** The handle of the working directory. */
  public static final int CURRENT = 0;

  /** The offset of a write at the file's end. */
  public static final long AT_END = -1;

  /** Up to so many bytes travel with a call. More follow it in blocks. */
  public static final int MOST_CARRIED_BYTES = 64 << 10;

  public static final int BLOCK_BYTES = 1 << 20;

  private static final byte[] NO_DATA = {};

  /** The C library's {@code files.h} lists the same, in the same order. */
  public enum Operation {
    /** Flags, mode, and whether to bypass the node's cache. Gives a handle. */
    OPEN,
    CLOSE,
    /** Offset, bytes, and whether the rank wants the contents. Gives the bytes read. */
    READ,
    /** Offset, bytes, and whether the rank has contents. Gives the offset written at. */
    WRITE,
    /** Offset and bytes that a shared mapping may have changed. */
    WRITE_MAPPED,
    SYNC,
    /** The size. */
    TRUNCATE,
    /** Mode, offset and bytes. */
    ALLOCATE,
    /** Command, type, start and length, as {@code fcntl} takes them. */
    LOCK_RANGE,
    /** As {@code flock} takes it. */
    LOCK_FILE,
    /** Flags. Gives a {@code struct statx}. */
    STAT,
    /** Flags and mode. */
    ACCESS,
    /** Flags and mode. */
    SET_MODE,
    /** Flags, user and group. */
    SET_OWNER,
    /** Flags, and the seconds and nanoseconds of two times. */
    SET_TIMES,
    /** Gives a {@code struct statfs}. */
    SPACE,
    UNLINK,
    /** The mode. */
    MKDIR,
    RMDIR,
    /** Gives each entry, by name: its inode in 8 bytes, its type in one, its name and a NUL. */
    LIST,
    /** Flags. */
    RENAME,
    /** Flags. */
    LINK,
    /** The other path is the link's text. */
    SYMLINK,
    READLINK,
    CHDIR,
    /** Gives the absolute path with no link in it. */
    RESOLVE,
    /** Offset and bytes of one block of a long read. */
    READ_BLOCK,
    /** The offset of one block of a long write, and whether it is appended. */
    WRITE_BLOCK,
    /**
     * The offset of a block of a copied mapping. The data is the block as it is, then as it was.
     */
    MERGE_BLOCK
  }

  public static DiskCall onPath(Operation operation, String path, long... numbers) {
    return new DiskCall(operation, CURRENT, path, CURRENT, "", numbers, NO_DATA);
  }

  public static DiskCall onFile(Operation operation, int handle, long... numbers) {
    return new DiskCall(operation, handle, "", CURRENT, "", numbers, NO_DATA);
  }

  public DiskCall to(int toHandle, String to) {
    return new DiskCall(operation, handle, path, toHandle, to, numbers, data);
  }

  public DiskCall carrying(byte[] bytes) {
    return new DiskCall(operation, handle, path, otherHandle, other, numbers, bytes);
  }

  public boolean releasesLock() {
    return (operation == Operation.LOCK_FILE && (numbers[0] & FileFlags.LOCK_RELEASE) != 0)
        || (operation == Operation.LOCK_RANGE && numbers[1] == FileFlags.RANGE_RELEASE);
  }

  public long number(int index) {
    return numbers[index];
  }
}
