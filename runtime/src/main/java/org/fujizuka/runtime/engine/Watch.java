package org.fujizuka.runtime.engine;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.fujizuka.actors.Tally;
import org.fujizuka.actors.statistics.CounterValues;

/** Keeps one thread's counts for the monitor, which would be too slow to tell of every window. */
final class Watch {
  private static final long INTERVAL_NANOS = 100_000_000;

  private final Monitor monitor;

  /** Every thread sees the same windows, so only the first tells of them. */
  private final boolean first;

  private final Map<Tally, CounterValues> told = new WeakHashMap<>();
  private long toldAtNanos = System.nanoTime();
  private long waitedNanos;
  private long windows;

  Watch(Monitor monitor, boolean first) {
    this.monitor = monitor;
    this.first = first;
  }

  /** The time at which a wait at the barrier starts. */
  long arrive() {
    return monitor == Monitor.NONE ? 0 : System.nanoTime();
  }

  /** Returns whether it is time to {@link #tell}. */
  boolean leave(long arrivalNanos) {
    long nanos = arrive();
    waitedNanos += nanos - arrivalNanos;
    return monitor != Monitor.NONE && nanos - toldAtNanos >= INTERVAL_NANOS;
  }

  void countWindow() {
    windows++;
  }

  void tell(long nowPs, List<PartitionRunner.Owned> owned) {
    for (PartitionRunner.Owned each : owned) {
      for (Tally tally : each.partition().tallies()) {
        CounterValues now = tally.readings();
        monitor.counted(Objects.requireNonNullElse(told.put(tally, now), CounterValues.ZERO), now);
      }
    }
    if (first) {
      monitor.advanced(nowPs, windows);
    }
    monitor.waited(waitedNanos);
    windows = 0;
    waitedNanos = 0;
    toldAtNanos = System.nanoTime();
  }
}
