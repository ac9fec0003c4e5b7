package org.fujizuka.kernel.window;

/** Receives measurements from all of a JVM's threads, several times a second and at each halt. */
public interface WindowMonitor<M> {
  /** The simulation has reached this time, after so many more windows. */
  default void advanced(long nowPs, long windows) {}

  /** A thread has spent so much more time at the barrier. */
  default void waited(long nanos) {}

  /** The model may be read now, on this thread. */
  default void sample(M model) {}
}
