package org.fujizuka.mpi.internal.process;

import org.fujizuka.protocol.mpi.CallSite;
import org.jspecify.annotations.Nullable;

/** What every rank of a launch runs: a program's {@code main}, with its arguments bound. */
@FunctionalInterface
public interface RankProgram {
  /** The most that a rank keeps while it waits, which decides how much of the heap it takes. */
  enum Keeps {
    /** A task with one blocking call. */
    ONE_CALL,
    /** Tasks, and the requests of an exchange with its neighbours. */
    REQUESTS,
    /** Those, and the stack of a blocking call. */
    STACK
  }

  /** The program goes on with the {@link Task}s that this has begun, if any. */
  void run() throws Throwable;

  /**
   * Is told, on the rank's fiber, what the program has thrown. It may end the rank in its own way.
   */
  default void onFault(Throwable fault) {}

  /** Whether all its effects pass through the emulator, so that running it again harms nothing. */
  default boolean staysInModel() {
    return false;
  }

  default Keeps keeps() {
    return Keeps.STACK;
  }

  /** About how many messages it sends on so many ranks, or 0 if that cannot be known beforehand. */
  default double plannedMessages(int ranks) {
    return 0;
  }

  /** The source line of one of its calls as {@code name:line}, or empty. */
  default String sourceLine(CallSite site) {
    return site.file() + ":" + site.position();
  }

  /** The site of the call that a rank is in, or null unless the program keeps track of that. */
  default @Nullable CallSite site(int rank, String call) {
    return null;
  }

  /** The line that a rank of its world is at as {@code name:line}, if it keeps track of that. */
  default String place(int rank) {
    return "";
  }
}
