package org.fujizuka.storage.disk;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Locale;
import org.fujizuka.config.input.ByteText;
import org.fujizuka.protocol.disk.DiskCall;

/**
 * The C library's file calls. The JDK's own cannot name every file, and lack most of POSIX's flags,
 * locks and error numbers.
 */
enum Syscall {
  CHMOD,
  CLOSE,
  CLOSEDIR,
  FACCESSAT,
  FCHOWNAT,
  FCNTL,
  FDATASYNC,
  FLOCK,
  FTRUNCATE,
  GETRLIMIT,
  LINKAT,
  LSEEK,
  MKDIR,
  OPEN,
  OPENDIR,
  PREAD,
  PWRITE,
  READDIR,
  READLINK,
  RENAMEAT2,
  RMDIR,
  STATFS,
  STATX,
  STRERROR,
  SYMLINK,
  UNLINK,
  UTIMENSAT,
  WRITE;

  /** {@code AT_FDCWD}. */
  static final int HERE = -100;

  private static final int MOST_ARGUMENTS = 6;
  private static final int INTERRUPTED = 4;
  private static final int LONGEST_TEXT = 1024;

  @SuppressWarnings("restricted")
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
              Linker.Option.captureCallState("errno"));

  /** Each thread's place for the error number and for the arguments of one call. */
  private static final ThreadLocal<MemorySegment> MEMORY =
      ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(2L * DiskCall.BLOCK_BYTES, Long.BYTES));

  @SuppressWarnings("ImmutableEnumChecker") // An address with no memory behind it.
  private final MemorySegment address =
      Linker.nativeLinker().defaultLookup().findOrThrow(name().toLowerCase(Locale.ROOT));

  /**
   * Takes numbers, texts, and arrays of bytes that the function may read and change. Throws {@link
   * DiskFault} if it fails.
   */
  long call(Object... arguments) {
    long result = attempt(arguments);
    if (result < 0) {
      throw new DiskFault((int) -result, "");
    }
    return result;
  }

  /** Gives the negative error number if it fails. */
  long attempt(Object... arguments) {
    MemorySegment memory = MEMORY.get();
    long[] words = new long[MOST_ARGUMENTS];
    long used = Long.BYTES;
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof Number number) {
        words[i] = number.longValue();
      } else {
        byte[] bytes =
            arguments[i] instanceof String text
                ? ByteText.bytes(text + "\0")
                : (byte[]) arguments[i];
        MemorySegment.copy(bytes, 0, memory, JAVA_BYTE, used, bytes.length);
        words[i] = memory.address() + used;
        used += Math.ceilDiv(bytes.length, Long.BYTES) * (long) Long.BYTES;
      }
    }
    long result;
    do {
      result = invoke(memory, words);
    } while (result == -INTERRUPTED && this != CLOSE);
    for (int i = 0; i < arguments.length && this != PWRITE; i++) {
      if (arguments[i] instanceof byte[] bytes) {
        MemorySegment.copy(memory, JAVA_BYTE, words[i] - memory.address(), bytes, 0, bytes.length);
      }
    }
    return result;
  }

  private long invoke(MemorySegment errno, long[] words) {
    long result;
    try {
      result =
          (long)
              CALL.invokeExact(
                  address, errno, words[0], words[1], words[2], words[3], words[4], words[5]);
    } catch (RuntimeException | Error fault) {
      throw fault;
    } catch (Throwable impossible) {
      throw new IllegalStateException(impossible);
    }
    long given =
        switch (this) {
          case LSEEK, READDIR, STRERROR -> result;
          case OPENDIR -> result == 0 ? -1 : result;
          default -> (int) result;
        };
    return given == -1 ? -errno.get(JAVA_INT, 0) : given;
  }

  /** The memory at an address that a function has returned. */
  @SuppressWarnings("restricted")
  static MemorySegment at(long address) {
    return MemorySegment.ofAddress(address).reinterpret(LONGEST_TEXT);
  }

  static String describe(int error) {
    return at(STRERROR.call(error)).getString(0);
  }
}
