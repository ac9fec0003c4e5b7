package org.fujizuka.runtime.job;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Actions that are planned for virtual times. Those of one time run in the order of planning. */
final class Timers {
  private record Key(long atPs, long order) {}

  private final NavigableMap<Key, Runnable> actions =
      new TreeMap<>(Comparator.comparingLong(Key::atPs).thenComparingLong(Key::order));
  private long planned;

  /** Plans an action, and returns what cancels it. */
  Runnable add(long atPs, Runnable action) {
    Key key = new Key(atPs, planned++);
    actions.put(key, action);
    return () -> actions.remove(key);
  }

  boolean isEmpty() {
    return actions.isEmpty();
  }

  /** The time of the first action, or {@link Long#MAX_VALUE} if there is none. */
  long nextPs() {
    return actions.isEmpty() ? Long.MAX_VALUE : actions.firstKey().atPs();
  }

  /** Removes the first action and runs it. */
  void runNext() {
    requireNonNull(actions.pollFirstEntry()).getValue().run();
  }
}
