package org.fujizuka.cluster.internal;

/** Keeps a launch from running ahead of a script that goes on beside it. */
@FunctionalInterface
public interface Horizon {
  /** For a launch with nothing beside it. */
  Horizon OPEN = _ -> Long.MAX_VALUE;

  /**
   * Lets the script catch up with a time, while the launch stands still. Returns how far the launch
   * may go before it asks again: less than that time if the script has killed it.
   */
  long reach(long picos);
}
