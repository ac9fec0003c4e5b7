package org.fujizuka.bridge.process;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.fujizuka.storage.posix.Libc;

/**
 * The shared memory through which a process calls its rank. They take turns, so only one of the two
 * runs at a time. {@code mailbox.c} has the other side.
 *
 * <p>A context switch costs more than everything else in a call. So one turn carries several calls
 * with their small send buffers, and the answer carries small writes to the process's memory.
 */
public final class Mailbox {
  private static final int AREA_END = 128 << 10;
  private static final int BYTES = AREA_END + WatchPage.BYTES;

  // Offsets in "struct mailbox".
  private static final int TURN = 0;
  private static final int SLEEPS = 4;
  private static final int CALL_AREA_WORDS = 8;
  private static final int QUEUED_WORDS = 16;
  private static final int RESULT = 24;
  private static final int UPCALL = 32;
  private static final int ARGUMENTS = 40;
  private static final int SYNCHRONOUS = 96;
  private static final int MEASURED = 100;
  private static final int SAMPLER = 104;
  private static final int SINGLE_THREADED = 112;
  private static final int THREAD_STACK_BYTES = 116;
  private static final int WAITING_CALLERS = 120;
  private static final int NOW = 128;
  private static final int AREA = 136;

  private static final int CALL_HEADER_WORDS = 6;
  private static final int MOST_QUEUED_WRITE_BYTES = 16 << 10;
  private static final int MOST_QUEUED_WRITES = 64;
  private static final int READ_AND_WRITE = 3;
  private static final int FUTEX = "aarch64".equals(System.getProperty("os.arch")) ? 98 : 202;
  private static final int SIGSEGV = 11;
  private static final int SPINS = 500;
  private static final long LEAST_SLEEP_NANOS = 200_000;
  private static final long MOST_SLEEP_NANOS = 20_000_000;
  private static final VarHandle WORD = JAVA_INT.varHandle();

  /**
   * What the process is told at its start.
   *
   * @param synchronous whether it waits for the answer to every call, and defers none
   * @param measured whether it measures its processor time between calls
   * @param singleThreaded whether the emulator has one thread, for which it may leave a core free
   * @param threadStackBytes the default size of its threads' stacks
   * @param nowPs the time since the job began
   */
  public record Options(
      boolean synchronous,
      boolean measured,
      boolean singleThreaded,
      long threadStackBytes,
      long nowPs) {}

  private final MemorySegment box;
  private final ChildProcess child;
  private final ChildProcess.Printer printer;

  /** The address and the length of each queued write, in pairs. */
  private final LongArrayList writes = new LongArrayList(0);

  private int queuedBytes;
  private boolean closed;

  /** Starts the process, which has the first turn. */
  public Mailbox(ProcessSpec spec, Options options, ChildProcess.Printer printer) {
    this.printer = printer;
    int fd;
    try (Arena arena = Arena.ofConfined()) {
      fd = ChildProcess.memoryFile(arena);
    }
    try {
      StartFailure.check(Libc.FTRUNCATE.with(fd, BYTES));
      box =
          Libc.view(StartFailure.check(Libc.MMAP.call(0, BYTES, READ_AND_WRITE, 1, fd, 0)), BYTES);
      box.set(JAVA_INT, SYNCHRONOUS, options.synchronous() ? 1 : 0);
      box.set(JAVA_INT, MEASURED, options.measured() ? 1 : 0);
      box.set(JAVA_INT, SINGLE_THREADED, options.singleThreaded() ? 1 : 0);
      box.set(JAVA_INT, THREAD_STACK_BYTES, Math.toIntExact(options.threadStackBytes()));
      box.set(JAVA_LONG, NOW, options.nowPs());
      try {
        child = new ChildProcess(spec, fd);
      } catch (StartFailure fault) {
        Libc.MUNMAP.with(box.address(), BYTES);
        throw fault;
      }
    } finally {
      Libc.CLOSE.with(fd);
    }
  }

  public ChildProcess child() {
    return child;
  }

  /** Empty once the process has ended. */
  public Optional<WatchPage> watchPage() {
    return closed ? Optional.empty() : Optional.of(new WatchPage(box.asSlice(AREA_END)));
  }

  /** Makes the process wait for the answer to every call from now on. */
  public void makeSynchronous() {
    box.set(JAVA_INT, SYNCHRONOUS, 1);
  }

  /**
   * Whether a thread is waiting for another thread's call to end, to make an MPI call of its own.
   */
  boolean hasWaitingCaller() {
    return (int) WORD.getVolatile(box, (long) WAITING_CALLERS) != 0;
  }

  public boolean isSynchronous() {
    return box.get(JAVA_INT, SYNCHRONOUS) != 0;
  }

  /** Lets the process return from its last call, at a time since the job began. */
  public void answer(long result, long nowPs) {
    box.set(JAVA_LONG, NOW, nowPs);
    box.set(JAVA_LONG, RESULT, result);
    resume(0);
  }

  /**
   * Before an answer, asks the process to call one of its functions at the end of its coming turn,
   * as an upcall would right after that. The function must make no call.
   */
  public void orderSample(long function) {
    box.set(JAVA_LONG, SAMPLER, function);
  }

  /** The result of that function, from the end of the turn until the next answer. */
  public long sample() {
    return box.get(JAVA_LONG, RESULT);
  }

  /** Makes the process call one of its own functions. The result comes back as a call. */
  public void upcall(long function, long[] arguments) {
    MemorySegment.copy(arguments, 0, box, JAVA_LONG, ARGUMENTS, arguments.length);
    resume(function);
  }

  private void resume(long upcall) {
    box.set(JAVA_LONG, UPCALL, upcall);
    box.set(JAVA_LONG, QUEUED_WORDS, queuedBytes / Long.BYTES);
    writes.clear();
    queuedBytes = 0;
    WORD.setVolatile(box, (long) TURN, 0);
    Libc.SYSCALL.call(FUTEX, box.address(), 1, 1, 0, 0);
  }

  /** Whether the process waits for the answer to a call. */
  public boolean isOurTurn() {
    return (int) WORD.getVolatile(box, (long) TURN) != 0;
  }

  /**
   * Waits for the process's next calls, of which the last needs an answer. Returns none if {@code
   * stalled} becomes true first. Throws {@link ProcessEnded} if the process ends.
   */
  public List<RawCall> receive(BooleanSupplier stalled) {
    // Spin without yielding: on a busy host, a yield would give away a whole time slice at each
    // turn.
    for (int i = 0; i < SPINS && !isOurTurn(); i++) {
      Thread.onSpinWait();
    }

    for (long nanos = LEAST_SLEEP_NANOS; !isOurTurn(); ) {
      sleep(nanos);
      if (!isOurTurn()) {
        Optional<ChildProcess.End> end = child.end();
        boolean printed = child.drain(printer);
        if (end.isPresent()) {
          throw new ProcessEnded(end.get());
        } else if (!printed && stalled.getAsBoolean() && !isOurTurn() && child.end().isEmpty()) {
          return List.of();
        }
        nanos = printed ? LEAST_SLEEP_NANOS : Math.min(2 * nanos, MOST_SLEEP_NANOS);
      }
    }
    List<RawCall> calls = take();
    if (calls.isEmpty()) {
      // It has overwritten its calls, where on Fugaku it would have hit something else.
      child.kill();
      throw new ProcessEnded(new ChildProcess.End(true, SIGSEGV));
    }
    return calls;
  }

  /** Passes on what the process has printed. Returns whether there was anything. */
  public boolean drain() {
    return child.drain(printer);
  }

  private void sleep(long nanos) {
    MemorySegment timeout = ProcessMemory.scratch();
    timeout.set(JAVA_LONG, 0, 0);
    timeout.set(JAVA_LONG, Long.BYTES, nanos);
    WORD.setVolatile(box, (long) SLEEPS, 1);
    Libc.SYSCALL.call(FUTEX, box.address(), 0, 0, timeout.address(), 0);
    WORD.setVolatile(box, (long) SLEEPS, 0);
  }

  /**
   * Removes and returns the calls in the mailbox. A process that has ended may have left some.
   * There are none if a stray write has spoilt their lengths.
   */
  public List<RawCall> take() {
    List<RawCall> calls = new ArrayList<>(2);
    long end = AREA + box.get(JAVA_LONG, CALL_AREA_WORDS) * Long.BYTES;
    box.set(JAVA_LONG, CALL_AREA_WORDS, 0);
    for (long at = AREA; at < end; ) {
      if (!fits(at, end)) {
        return List.of();
      }
      long[] words = new long[(int) word(at, 2)];
      int bytes = (int) word(at, 5);
      byte[] inlined = bytes < 0 ? null : new byte[bytes];
      calls.add(
          new RawCall((int) word(at, 0), word(at, 1), word(at, 3), word(at, 4), words, inlined));
      MemorySegment.copy(
          box, JAVA_LONG, at + CALL_HEADER_WORDS * Long.BYTES, words, 0, words.length);
      at += (long) (CALL_HEADER_WORDS + words.length) * Long.BYTES;
      if (inlined != null) {
        MemorySegment.copy(box, JAVA_BYTE, at, inlined, 0, bytes);
        at += padded(bytes);
      }
    }
    return calls;
  }

  private boolean fits(long call, long end) {
    long room = end - call - CALL_HEADER_WORDS * Long.BYTES;
    if (end > AREA_END || room < 0) {
      return false;
    }
    long words = word(call, 2);
    long bytes = word(call, 5);
    return words >= 0
        && words <= room / Long.BYTES
        && bytes >= -1
        && bytes <= room - words * Long.BYTES;
  }

  private long word(long call, int index) {
    return box.get(JAVA_LONG, call + (long) index * Long.BYTES);
  }

  private static int padded(int bytes) {
    return (bytes + Long.BYTES - 1) & -Long.BYTES;
  }

  /**
   * Queues bytes that the process will copy into place when it resumes. Returns false if they do
   * not fit.
   */
  boolean queueWrite(long address, byte[] from, int offset, int length) {
    int bytes = 2 * Long.BYTES + padded(length);
    if (length > MOST_QUEUED_WRITE_BYTES
        || writes.size() == 2 * MOST_QUEUED_WRITES
        || AREA + queuedBytes + bytes > AREA_END) {
      return false;
    }
    long at = AREA + (long) queuedBytes;
    box.set(JAVA_LONG, at, address);
    box.set(JAVA_LONG, at + Long.BYTES, length);
    MemorySegment.copy(from, offset, box, JAVA_BYTE, at + 2 * Long.BYTES, length);
    writes.add(address);
    writes.add(length);
    queuedBytes += bytes;
    return true;
  }

  boolean hasQueuedWriteIn(long from, long to) {
    for (int i = 0; i < writes.size(); i += 2) {
      if (writes.getLong(i) < to && writes.getLong(i) + writes.getLong(i + 1) > from) {
        return true;
      }
    }
    return false;
  }

  /** Removes the queued writes, and passes them to {@code writer} in order. */
  void takeQueuedWrites(BiConsumer<long[], byte[]> writer) {
    long[] taken = writes.toLongArray();
    writes.clear();
    queuedBytes = 0;
    for (int i = 0, at = AREA; i < taken.length; i += 2) {
      at += 2 * Long.BYTES;
      writer.accept(
          Arrays.copyOfRange(taken, i, i + 2), box.asSlice(at, taken[i + 1]).toArray(JAVA_BYTE));
      at += padded((int) taken[i + 1]);
    }
  }

  public boolean isClosed() {
    return closed;
  }

  /** Ends the process, and passes on its last output. */
  public void close() {
    if (!closed) {
      closed = true;
      child.kill();
      try {
        child.drain(printer);
      } finally {
        child.close();
        Libc.MUNMAP.with(box.address(), BYTES);
      }
    }
  }
}
