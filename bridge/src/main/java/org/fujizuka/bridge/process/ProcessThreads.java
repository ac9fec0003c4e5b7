package org.fujizuka.bridge.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** The threads of a rank's process, as {@code /proc} shows them while one is in a call. */
public final class ProcessThreads {
  private static final boolean ARM = "aarch64".equals(System.getProperty("os.arch"));
  private static final String FUTEX = ARM ? "98" : "202";

  /** The system calls that end by themselves: two sleeps, and the wait for a child. */
  private static final Set<String> SELF_ENDING_CALLS =
      ARM ? Set.of("101", "115", "260") : Set.of("35", "230", "61");

  /**
   * A thread that is about to block uses less processor time than this, however busy the host is.
   */
  private static final long WORK_TICKS = 3;

  private static final long POLL_NANOS = 500_000;

  // Indexes of fields in a thread's "stat" file after its name, and in its "syscall" file.
  private static final int USER_TICKS = 11;
  private static final int SYSTEM_TICKS = 12;
  private static final int FUTEX_TIMEOUT = 4;
  private static final int FUTEX_MARK = 6;

  /** The model marks the sleep of a thread that waits for another in this way. */
  private static final String AT_REST = "0x72657374";

  private record State(boolean running, boolean pausing, long ticks) {}

  private final Mailbox mailbox;

  public ProcessThreads(Mailbox mailbox) {
    this.mailbox = mailbox;
  }

  /**
   * Whether a thread computes or is in a timed sleep. A thread that waits for another is not busy.
   */
  public boolean areBusy() {
    List<State> now = states();
    long startTicks = ticks(now);
    while (now.size() > 1) {
      if (now.stream().anyMatch(State::pausing) || ticks(now) - startTicks >= WORK_TICKS) {
        return true;
      } else if (now.stream().noneMatch(State::running)) {
        return false;
      }
      LockSupport.parkNanos(POLL_NANOS);
      now = states();
    }
    return false;
  }

  /**
   * Whether a second thread waits to enter MPI. It watches until all threads are blocked or {@code
   * patienceNanos} is used up, and subtracts the time that it took.
   */
  public boolean haveSecondCaller(AtomicLong patienceNanos) {
    long startNanos = System.nanoTime();
    while (!mailbox.isClosed()
        && !mailbox.hasWaitingCaller()
        && System.nanoTime() - startNanos < patienceNanos.get()
        && areBusy()) {
      LockSupport.parkNanos(POLL_NANOS);
    }
    patienceNanos.addAndGet(startNanos - System.nanoTime());
    return !mailbox.isClosed() && mailbox.hasWaitingCaller();
  }

  private static long ticks(List<State> states) {
    return states.stream().mapToLong(State::ticks).sum();
  }

  private List<State> states() {
    File[] tasks = new File("/proc/" + mailbox.child().pid() + "/task").listFiles();
    return tasks == null || tasks.length < 2
        ? List.of()
        : Arrays.stream(tasks).map(task -> stateOf(task.toPath())).toList();
  }

  private static State stateOf(Path task) {
    String stat = read(task.resolve("stat"));
    String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
    if (fields.length <= SYSTEM_TICKS) {
      return new State(false, false, 0);
    }
    String[] call = read(task.resolve("syscall")).split(" ", -1);
    boolean timed =
        call[0].equals(FUTEX)
            && call.length > FUTEX_MARK
            && !call[FUTEX_TIMEOUT].equals("0x0")
            && !call[FUTEX_MARK].equals(AT_REST);
    return new State(
        fields[0].matches("[RD]") || call[0].startsWith("running"),
        fields[0].equals("S") && (timed || SELF_ENDING_CALLS.contains(call[0])),
        Long.parseLong(fields[USER_TICKS]) + Long.parseLong(fields[SYSTEM_TICKS]));
  }

  /** Returns a file's text, or nothing for a thread that has ended. */
  private static String read(Path file) {
    try {
      return Files.readString(file, ISO_8859_1);
    } catch (IOException gone) {
      return "";
    }
  }
}
