package org.fujizuka.bridge.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.fujizuka.bridge.toolchain.Toolchain;
import org.fujizuka.storage.posix.Libc;

/**
 * The shared memory in which the host's processes read the job's virtual clock, and enter their
 * timed waits and timers. {@code clock_table.h} has the other side.
 */
public final class ClockTable {
  private static final String VARIABLE = "FUJIZUKA_CLOCK";
  private static final String PRELOAD = "LD_PRELOAD";

  private static final int NOW = 0;
  private static final int USED = 8;
  private static final int FORKS = 12;
  private static final int EMULATOR = 16;
  private static final int EXITED = 20;
  private static final int PATH = 24;
  private static final int LIBRARY = 64;
  private static final int LIBRARY_BYTES = 1024;
  private static final int STAND_INS = LIBRARY + LIBRARY_BYTES;
  private static final int DATES = 4096;
  private static final int ENTRIES = DATES + 4099 * 16;
  private static final int ENTRY_BYTES = 64;
  private static final int MOST_ENTRIES = 1 << 15;
  private static final int PLACES = ENTRIES + MOST_ENTRIES * ENTRY_BYTES;
  private static final int PLACE_BYTES = 96;
  private static final int BYTES = PLACES + MOST_ENTRIES * PLACE_BYTES;

  // Offsets within an entry.
  private static final int PROCESS = 4;
  private static final int THREAD = 8;
  private static final int SIGNAL = 12;
  private static final int DUE = 16;
  private static final int INTERVAL = 24;
  private static final int VALUE = 32;

  private static final int AS_PATH = 0x280000;
  private static final int FROM_TIMER = -2;
  private static final boolean IS_ARM = "aarch64".equals(System.getProperty("os.arch"));
  private static final int QUEUE_FOR_PROCESS = IS_ARM ? 138 : 129;
  private static final int QUEUE_FOR_THREAD = IS_ARM ? 240 : 297;
  private static final VarHandle WORD = JAVA_INT.varHandle();
  private static final List<State> STATES = List.of(State.values());

  enum State {
    FREE,
    TAKEN,
    WAITING,
    WOKEN,
    ARMED,
    ON_HOST,
    COMPUTING,
    STOPS_CLOCK
  }

  /**
   * A wait or a timer, with the signal that it gets when it is due.
   *
   * @param thread the thread that gets the signal, or 0 for any
   * @param duePs the time since the job began, or a negative number for a timer that is not set
   */
  public record Entry(
      int index, State state, int process, int thread, int signal, long value, long duePs) {
    public boolean isTimer() {
      return state == State.ARMED;
    }

    boolean isPending() {
      return (state == State.WAITING || state == State.COMPUTING || isTimer()) && duePs >= 0;
    }

    public void send() {
      MemorySegment info = ProcessMemory.scratch().asSlice(0, 128).fill((byte) 0);
      info.set(JAVA_INT, 0, signal);
      info.set(JAVA_INT, 8, FROM_TIMER);
      info.set(JAVA_LONG, 24, value);
      if (thread == 0) {
        Libc.SYSCALL.with(QUEUE_FOR_PROCESS, process, signal, info.address());
      } else {
        Libc.SYSCALL.with(QUEUE_FOR_THREAD, process, thread, signal, info.address());
      }
    }
  }

  private final MemorySegment table;
  private final List<Integer> descriptors = new ArrayList<>();

  /**
   * Makes a table. {@code standIns} is the directory of the stand-in commands, or empty. Throws
   * {@link StartFailure}.
   */
  public ClockTable(Path nodeLibrary, String standIns) {
    try (Arena arena = Arena.ofConfined()) {
      String path =
          keep(
              StartFailure.require(Libc.MEMFD_CREATE)
                  .with(arena.allocateFrom("fujizuka-clock").address(), 1));
      try (FileChannel file = FileChannel.open(Path.of(path), READ, WRITE)) {
        table = file.map(FileChannel.MapMode.READ_WRITE, 0, BYTES, Arena.ofAuto());
      } catch (IOException e) {
        throw new StartFailure(
            "the host refused shared memory (" + e.getMessage() + "). Raise ulimit -n");
      }
      table.set(JAVA_INT, EMULATOR, (int) ProcessHandle.current().pid());
      table.setString(PATH, path);
      table.setString(LIBRARY, preloadable(nodeLibrary, arena));
      table.asSlice(0, DATES).setString(STAND_INS, standIns);
    } catch (StartFailure fault) {
      descriptors.forEach(Libc.CLOSE::with);
      throw fault;
    }
  }

  /** Returns the path by which other processes reach a new descriptor. */
  private String keep(int descriptor) {
    descriptors.add((int) StartFailure.check(descriptor));
    return "/proc/" + ProcessHandle.current().pid() + "/fd/" + descriptor;
  }

  /** {@code LD_PRELOAD} cannot hold a path with a blank. */
  private String preloadable(Path library, Arena arena) {
    String path = library.toAbsolutePath().toString();
    if (path.matches("[^\\s:$]*") && path.getBytes(StandardCharsets.UTF_8).length < LIBRARY_BYTES) {
      return path;
    }
    long directory = arena.allocateFrom(requireNonNull(library.getParent()).toString()).address();
    return keep(Libc.OPEN.with(directory, AS_PATH)) + "/" + Toolchain.NODE_LIBRARY;
  }

  public String path() {
    return table.getString(PATH);
  }

  /** Adds the variables that make a process use this table's clock. */
  public void addTo(Map<String, String> environment) {
    removeFrom(environment);
    environment.put(VARIABLE, path());
    environment.merge(PRELOAD, table.getString(LIBRARY), (users, ours) -> users + " " + ours);
  }

  /** Removes the variables that make a process use a table's clock. */
  public static void removeFrom(Map<String, String> environment) {
    environment.remove(VARIABLE);
    String others =
        Arrays.stream(environment.getOrDefault(PRELOAD, "").split("[ :]", -1))
            .filter(name -> !name.isEmpty() && !name.endsWith(Toolchain.NODE_LIBRARY))
            .collect(Collectors.joining(" "));
    environment.compute(PRELOAD, (_, _) -> others.isEmpty() ? null : others);
  }

  public long nowPs() {
    return table.get(JAVA_LONG, NOW);
  }

  public void advanceTo(long picos) {
    table.set(JAVA_LONG, NOW, Math.max(picos, nowPs()));
  }

  /** Returns a counter that rises whenever a process starts another. */
  public int forks() {
    return table.get(JAVA_INT, FORKS);
  }

  /** Whether the process that the emulator started has called {@code exit}. */
  public boolean leaderHasExited() {
    return table.get(JAVA_INT, EXITED) != 0;
  }

  List<Entry> entries() {
    int used = Math.min(MOST_ENTRIES, (int) WORD.getVolatile(table, (long) USED));
    List<Entry> entries = new ArrayList<>();
    for (int index = 0; index < used; index++) {
      long at = offsetOf(index);
      State state = STATES.get(Math.clamp((int) WORD.getVolatile(table, at), 0, STATES.size() - 1));
      if (state != State.FREE && state != State.TAKEN) {
        entries.add(
            new Entry(
                index,
                state,
                table.get(JAVA_INT, at + PROCESS),
                table.get(JAVA_INT, at + THREAD),
                table.get(JAVA_INT, at + SIGNAL),
                table.get(JAVA_LONG, at + VALUE),
                table.get(JAVA_LONG, at + DUE)));
      }
    }
    return entries;
  }

  /** Returns the source line of an entry that is computing, or an empty text. */
  String placeOf(Entry entry) {
    return table.getString(PLACES + (long) entry.index() * PLACE_BYTES);
  }

  private static long offsetOf(int index) {
    return ENTRIES + (long) index * ENTRY_BYTES;
  }

  /** Marks a wait as woken, or sets a timer to its next interval. */
  void expire(Entry entry) {
    long at = offsetOf(entry.index());
    if (entry.isTimer()) {
      long intervalPs = table.get(JAVA_LONG, at + INTERVAL);
      table.set(JAVA_LONG, at + DUE, intervalPs > 0 ? entry.duePs() + intervalPs : -1);
    } else {
      move(entry, State.WOKEN);
    }
  }

  void move(Entry entry, State state) {
    boolean _ =
        WORD.compareAndSet(
            table, offsetOf(entry.index()), STATES.indexOf(entry.state()), STATES.indexOf(state));
  }

  /**
   * Hides the table from new processes. It stays mapped, since another thread may still read it.
   */
  public synchronized void close() {
    descriptors.forEach(Libc.CLOSE::with);
    descriptors.clear();
  }
}
