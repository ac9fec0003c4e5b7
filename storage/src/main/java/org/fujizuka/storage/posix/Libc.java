package org.fujizuka.storage.posix;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Locale;
import org.fujizuka.config.input.ByteText;
import org.fujizuka.protocol.disk.DiskCall;

/**
 * The functions of Linux's C library that the emulator calls, for files and for processes. The
 * JDK's own calls cannot name every file, and lack most of POSIX's flags, locks and error numbers.
 * Every argument fits a 64-bit word, so one method handle serves all the functions.
 */
public enum Libc {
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
  KILL,
  LINKAT,
  LSEEK,
  MEMFD_CREATE,
  MKDIR,
  MMAP,
  MUNMAP,
  OPEN,
  OPENDIR,
  PIPE2,
  POSIX_SPAWN,
  POSIX_SPAWNATTR_INIT,
  POSIX_SPAWNATTR_SETFLAGS,
  POSIX_SPAWN_FILE_ACTIONS_ADDCHDIR_NP,
  POSIX_SPAWN_FILE_ACTIONS_ADDCLOSEFROM_NP,
  POSIX_SPAWN_FILE_ACTIONS_ADDDUP2,
  POSIX_SPAWN_FILE_ACTIONS_DESTROY,
  POSIX_SPAWN_FILE_ACTIONS_INIT,
  PREAD,
  PRLIMIT,
  PROCESS_VM_READV,
  PROCESS_VM_WRITEV,
  PWRITE,
  READ,
  READDIR,
  READLINK,
  RENAMEAT2,
  RMDIR,
  STATFS,
  STATX,
  STRERROR,
  SYMLINK,
  SYSCALL,
  UNLINK,
  UTIMENSAT,
  WAITID,
  WRITE;

  private static final int MOST_ARGUMENTS = 6;
  private static final int EINTR = 4;
  private static final int LONGEST_ERROR_BYTES = 256;

  @SuppressWarnings("restricted")
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
              Linker.Option.captureCallState("errno"));

  private static final ThreadLocal<MemorySegment> ERRNO =
      ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(Linker.Option.captureStateLayout()));

  /** Native memory for the strings and arrays of one {@link #attempt}. */
  private static final ThreadLocal<MemorySegment> ARGUMENTS =
      ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(2L * DiskCall.BLOCK_BYTES, Long.BYTES));

  @SuppressWarnings("ImmutableEnumChecker") // An address with no memory behind it.
  private final MemorySegment address =
      Linker.nativeLinker().defaultLookup().find(symbol()).orElse(MemorySegment.NULL);

  private String symbol() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether this host's C library has the function. */
  public boolean exists() {
    return address.address() != 0;
  }

  /** The message for a host that lacks the function. */
  public String missingMessage() {
    return "this host's C library has no " + symbol() + ". Use Linux with glibc 2.29 or later";
  }

  /** Calls the function with raw words, and allocates nothing. Unused arguments are ignored. */
  public long call(long a, long b, long c, long d, long e, long f) {
    if (!exists()) {
      throw new UnsupportedOperationException(missingMessage());
    }

    try {
      return (long) CALL.invokeExact(address, ERRNO.get(), a, b, c, d, e, f);
    } catch (RuntimeException | Error fault) {
      throw fault;
    } catch (Throwable impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Calls a function that returns an {@code int}, with as many words as it takes. */
  public int with(long... given) {
    long[] words = Arrays.copyOf(given, MOST_ARGUMENTS);
    return (int) call(words[0], words[1], words[2], words[3], words[4], words[5]);
  }

  /**
   * Calls a file function with numbers, strings and byte arrays. The function may change the
   * arrays. An interrupted call is repeated.
   *
   * @return the function's result, or the negated error number if it fails
   */
  public long attempt(Object... arguments) {
    MemorySegment memory = ARGUMENTS.get();
    long[] words = new long[MOST_ARGUMENTS];
    long used = 0;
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
      result = resultOrError(call(words[0], words[1], words[2], words[3], words[4], words[5]));
    } while (result == -EINTR && this != CLOSE);

    for (int i = 0; i < arguments.length && this != PWRITE; i++) {
      if (arguments[i] instanceof byte[] bytes) {
        MemorySegment.copy(memory, JAVA_BYTE, words[i] - memory.address(), bytes, 0, bytes.length);
      }
    }
    return result;
  }

  private long resultOrError(long word) {
    long result =
        switch (this) {
          case LSEEK, READDIR -> word;
          case OPENDIR -> word == 0 ? -1 : word;
          default -> (int) word;
        };
    return result == -1 ? -errno() : result;
  }

  /** The error number of this thread's last call. */
  public static int errno() {
    return ERRNO.get().get(JAVA_INT, 0);
  }

  /** The C library's text for an error number. */
  public static String describe(int errno) {
    return view(STRERROR.call(errno, 0, 0, 0, 0, 0), LONGEST_ERROR_BYTES).getString(0);
  }

  /** The memory at an address that a function has returned. */
  @SuppressWarnings("restricted")
  public static MemorySegment view(long address, long bytes) {
    return MemorySegment.ofAddress(address).reinterpret(bytes);
  }
}
