package org.fujizuka.bridge.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Locale;

/**
 * The functions of Linux's C library for which the JDK has no call. All take whole words, so one
 * handle serves them.
 */
enum Libc {
  CLOSE,
  FCNTL,
  FTRUNCATE,
  KILL,
  MEMFD_CREATE,
  MMAP,
  MUNMAP,
  OPEN,
  PIPE2,
  POSIX_SPAWN,
  POSIX_SPAWNATTR_INIT,
  POSIX_SPAWNATTR_SETFLAGS,
  POSIX_SPAWN_FILE_ACTIONS_ADDCHDIR_NP,
  POSIX_SPAWN_FILE_ACTIONS_ADDCLOSEFROM_NP,
  POSIX_SPAWN_FILE_ACTIONS_ADDDUP2,
  POSIX_SPAWN_FILE_ACTIONS_DESTROY,
  POSIX_SPAWN_FILE_ACTIONS_INIT,
  PRLIMIT,
  PROCESS_VM_READV,
  PROCESS_VM_WRITEV,
  PWRITE,
  READ,
  STRERROR,
  SYSCALL,
  WAITID;

  private static final int LONGEST_ERROR = 256;

  @SuppressWarnings("restricted")
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
              Linker.Option.captureCallState("errno"));

  private static final ThreadLocal<MemorySegment> ERRNO =
      ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(Linker.Option.captureStateLayout()));

  @SuppressWarnings("ImmutableEnumChecker") // An address with no memory behind it.
  private final MemorySegment address =
      Linker.nativeLinker()
          .defaultLookup()
          .find(name().toLowerCase(Locale.ROOT))
          .orElse(MemorySegment.NULL);

  boolean exists() {
    return address.address() != 0;
  }

  long call(long a, long b, long c, long d, long e, long f) {
    if (!exists()) {
      throw new StartFailure(
          "this host's C library has no "
              + name().toLowerCase(Locale.ROOT)
              + ". Use Linux with glibc 2.29 or later");
    }
    try {
      return (long) CALL.invokeExact(address, ERRNO.get(), a, b, c, d, e, f);
    } catch (RuntimeException | Error fault) {
      throw fault;
    } catch (Throwable impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** For one that returns an {@code int}. */
  int with(long... given) {
    long[] words = Arrays.copyOf(given, 6);
    return (int) call(words[0], words[1], words[2], words[3], words[4], words[5]);
  }

  /** That of this thread's last call. */
  static int errno() {
    return ERRNO.get().get(JAVA_INT, 0);
  }

  static String describe(int errno) {
    return view(STRERROR.call(errno, 0, 0, 0, 0, 0), LONGEST_ERROR).getString(0);
  }

  @SuppressWarnings("restricted")
  static MemorySegment view(long address, long bytes) {
    return MemorySegment.ofAddress(address).reinterpret(bytes);
  }

  /** The result of a call that a new process needs. */
  static long needed(long result) {
    if (result == -1) {
      throw exhausted(errno());
    }
    return result;
  }

  static StartFailure exhausted(int errno) {
    return new StartFailure(
        "the host refused ("
            + describe(errno)
            + "). Each rank takes a process and two open files: raise ulimit -u and -n, use fewer"
            + " ranks, or spread them over workers");
  }
}
