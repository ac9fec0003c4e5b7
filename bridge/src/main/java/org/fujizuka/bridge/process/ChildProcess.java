package org.fujizuka.bridge.process;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.fujizuka.config.input.ByteText;
import org.fujizuka.storage.posix.Libc;

/**
 * A rank's process with its output pipes. It leads a session, so that its own children can be
 * killed with it. The JDK's {@code Process} would take a thread for each rank, and cannot pass it
 * shared memory.
 */
public final class ChildProcess {

  private static final int CLOSE_ON_EXEC = 0x80000;
  private static final int NON_BLOCKING = 0x800;
  private static final int SET_FLAGS = 4;
  private static final int NEW_SESSION = 0x80;
  private static final int KILL = 9;
  private static final int BY_PID = 1;
  private static final int WAIT_EXITED = 4;
  private static final int WAIT_WITHOUT_EFFECT = 0x1000001;
  private static final int ENDED_BY_EXIT = 1;
  private static final int INTERRUPTED = 4;
  private static final int OPAQUE_BYTES = 1024;
  private static final Set<Integer> SHORTAGES = Set.of(11, 12, 23, 24);
  private static final Set<ChildProcess> LIVING = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> LIVING.forEach(ChildProcess::kill), "fujizuka-ranks"));
  }

  /** How a process ended: with a status, or of a signal. */
  public record End(boolean signalled, int code) {}

  /** Receives what a process prints. */
  @FunctionalInterface
  public interface Printer {
    void print(boolean error, byte[] bytes);
  }

  private final IntArrayList pipes = new IntArrayList(2);
  private final int pid;
  private boolean reaped;

  /** Starts the process, with the file {@code shared} as its descriptor 3. */
  ChildProcess(ProcessSpec spec, int shared) {
    IntArrayList given = new IntArrayList();
    try (Arena arena = Arena.ofConfined()) {
      given.add(inputOf(spec.input(), arena));
      for (int stream = 0; stream < (spec.joinsStreams() ? 1 : 2); stream++) {
        MemorySegment ends = arena.allocate(JAVA_INT, 2);
        StartFailure.check(Libc.PIPE2.with(ends.address(), CLOSE_ON_EXEC));
        pipes.add(ends.getAtIndex(JAVA_INT, 0));
        given.add(ends.getAtIndex(JAVA_INT, 1));
        Libc.FCNTL.with(pipes.topInt(), SET_FLAGS, NON_BLOCKING);
      }
      pid =
          spawn(spec, new int[] {given.getInt(0), given.getInt(1), given.topInt(), shared}, arena);
    } catch (StartFailure fault) {
      pipes.forEach((int fd) -> Libc.CLOSE.with(fd));
      throw fault;
    } finally {
      given.forEach((int fd) -> Libc.CLOSE.with(fd));
    }
    LIVING.add(this);
  }

  static int memoryFile(Arena arena) {
    return (int)
        StartFailure.check(
            StartFailure.require(Libc.MEMFD_CREATE)
                .with(arena.allocateFrom("fujizuka").address(), 1));
  }

  private static int inputOf(byte[] input, Arena arena) {
    int fd = memoryFile(arena);
    StartFailure.check(
        Libc.PWRITE.with(fd, arena.allocateFrom(JAVA_BYTE, input).address(), input.length, 0));
    return fd;
  }

  private static int spawn(ProcessSpec spec, int[] descriptors, Arena arena) {
    long actions = arena.allocate(OPAQUE_BYTES, Long.BYTES).address();
    long attributes = arena.allocate(OPAQUE_BYTES, Long.BYTES).address();
    Libc.POSIX_SPAWNATTR_INIT.with(attributes);
    Libc.POSIX_SPAWNATTR_SETFLAGS.with(attributes, NEW_SESSION);
    Libc.POSIX_SPAWN_FILE_ACTIONS_INIT.with(actions);
    for (int fd = 0; fd < descriptors.length; fd++) {
      Libc.POSIX_SPAWN_FILE_ACTIONS_ADDDUP2.with(actions, descriptors[fd], fd);
    }
    if (Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCLOSEFROM_NP.exists()) {
      Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCLOSEFROM_NP.with(actions, descriptors.length);
    }
    if (Files.isDirectory(spec.directory())) {
      StartFailure.require(Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCHDIR_NP)
          .with(actions, text(ByteText.of(spec.directory()), arena).address());
    }
    MemorySegment made = arena.allocate(JAVA_INT);
    int errno =
        Libc.POSIX_SPAWN.with(
            made.address(),
            text(ByteText.of(spec.file()), arena).address(),
            actions,
            attributes,
            texts(spec.command(), arena),
            texts(spec.environment().entrySet().stream().map(Object::toString).toList(), arena));
    Libc.POSIX_SPAWN_FILE_ACTIONS_DESTROY.with(actions);
    if (errno != 0) {
      throw SHORTAGES.contains(errno)
          ? StartFailure.exhausted(errno)
          : new StartFailure(
              spec.command().getFirst()
                  + " cannot be run ("
                  + Libc.describe(errno)
                  + "). Check its permissions, or build it again");
    }
    return made.get(JAVA_INT, 0);
  }

  private static MemorySegment text(String text, Arena arena) {
    return arena.allocateFrom(JAVA_BYTE, ByteText.bytes(text + "\0"));
  }

  private static long texts(List<String> texts, Arena arena) {
    MemorySegment list = arena.allocate(ADDRESS, texts.size() + 1L);
    for (int i = 0; i < texts.size(); i++) {
      list.setAtIndex(ADDRESS, i, text(texts.get(i), arena));
    }
    return list.address();
  }

  public int pid() {
    return pid;
  }

  /** Passes on what it has printed. Returns whether there was anything. */
  public boolean drain(Printer printer) {
    MemorySegment scratch = ProcessMemory.scratch();
    boolean any = false;
    for (int stream = 0; stream < pipes.size(); stream++) {
      // One read empties a pipe, and a rank that never stops printing must not keep us here.
      int bytes =
          (int)
              Libc.READ.call(pipes.getInt(stream), scratch.address(), scratch.byteSize(), 0, 0, 0);
      if (bytes > 0) {
        printer.print(stream == 1, scratch.asSlice(0, bytes).toArray(JAVA_BYTE));
        any = true;
      }
    }
    return any;
  }

  /**
   * Returns how it ended, if it has. It is not reaped, so its PID is not reused before {@link
   * #close}.
   */
  Optional<End> end() {
    MemorySegment info = ProcessMemory.scratch().asSlice(0, 128).fill((byte) 0);
    Libc.WAITID.with(BY_PID, pid, info.address(), WAIT_EXITED | WAIT_WITHOUT_EFFECT);
    int how = info.get(JAVA_INT, 8);
    return how == 0
        ? Optional.empty()
        : Optional.of(new End(how != ENDED_BY_EXIT, info.get(JAVA_INT, 24)));
  }

  /** Kills the process's group. Any thread may call this. */
  public synchronized void kill() {
    if (!reaped) {
      Libc.KILL.with(-pid, KILL);
    }
  }

  synchronized void close() {
    kill();
    while (!reaped) {
      reaped =
          Libc.WAITID.with(BY_PID, pid, ProcessMemory.scratch().address(), WAIT_EXITED) == 0
              || Libc.errno() != INTERRUPTED;
    }
    pipes.forEach((int fd) -> Libc.CLOSE.with(fd));
    pipes.clear();
    LIVING.remove(this);
  }
}
