package org.fujizuka.runtime.engine;

import org.fujizuka.actors.statistics.CounterValues;

/** Hears what a JVM's threads do, from all of them, several times a second. */
public interface Monitor {
  /** For a run that nobody watches. */
  Monitor NONE = new Monitor() {};

  default void launchStarted() {}

  /** The launch is at this time, after so many more windows. */
  default void advanced(long nowPs, long windows) {}

  /** A thread has spent so much more time at the barrier. */
  default void waited(long nanos) {}

  /** A partition's counts have gone from one reading to another. */
  default void counted(CounterValues before, CounterValues now) {}

  /** So many more bytes have gone to other workers. */
  default void exchanged(long bytes) {}
}
