package org.fujizuka.mpi.internal.javarank;

import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.fujizuka.kernel.Fiber;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the JDK methods whose answer must differ from rank to rank. Rewritten classes call it.
 */
public final class RankSystem {
  private RankSystem() {}

  public static PrintStream out() {
    return stream(0, System.out);
  }

  public static PrintStream err() {
    return stream(1, System.err);
  }

  public static InputStream in() {
    RankState state = RankState.find();
    return Objects.requireNonNullElse(state == null ? null : state.input, System.in);
  }

  public static void setIn(InputStream stream) {
    RankState.current().input = stream;
  }

  /** Replaces the JDK's common pool, whose threads would not know their rank. */
  public static Executor ownThreads() {
    return task -> Thread.ofPlatform().daemon().start(task);
  }

  public static void setOut(PrintStream stream) {
    owner("System.setOut").ownStreams()[0] = stream;
  }

  public static void setErr(PrintStream stream) {
    owner("System.setErr").ownStreams()[1] = stream;
  }

  private static PrintStream stream(int which, PrintStream standard) {
    JavaRank rank = Fiber.owner(JavaRank.class);
    return rank == null ? standard : Objects.requireNonNullElse(rank.ownStreams()[which], standard);
  }

  private static JavaRank owner(String call) {
    JavaRank rank = Fiber.owner(JavaRank.class);
    if (rank == null) {
      throw new MpiException(call + " was called outside a rank. Call it from main's thread");
    }
    return rank;
  }

  public static @Nullable String getenv(String name) {
    return getenv().get(name);
  }

  public static Map<String, String> getenv() {
    MpiProcess process = MpiProcess.current();
    if (process == null) {
      return System.getenv();
    }
    return process.environment();
  }

  /** Replaces {@code System.exit} in a library, which is not checked before the run. */
  public static void exit(int status) {
    throw new MpiException(
        "System.exit("
            + status
            + ") would end every rank and the emulator. Return from main, or call Mpi.abort");
  }

  /** Replaces {@code Runtime.exit} and {@code Runtime.halt} likewise. */
  public static void exit(Runtime runtime, int status) {
    exit(status);
  }

  public static void locked() {
    countLock(1);
  }

  public static void unlocked() {
    countLock(-1);
  }

  private static void countLock(int change) {
    MpiProcess process = MpiProcess.current();
    if (process != null) {
      process.countLock(change);
    }
  }
}
