package org.fujizuka.kernel.window;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sums one thread's measurements, since calling the monitor for every window would be too slow. */
final class MonitorBuffer<M> {
  private static final long INTERVAL_NANOS = 100_000_000;

  private final @Nullable WindowMonitor<M> monitor;

  /** Every thread sees the same windows, so only one reports them. */
  private final boolean reportsWindows;

  private long flushedAtNanos = System.nanoTime();
  private long arrivalNanos;
  private long waitedNanos;
  private long windows;

  MonitorBuffer(@Nullable WindowMonitor<M> monitor, boolean reportsWindows) {
    this.monitor = monitor;
    this.reportsWindows = reportsWindows;
  }

  void enterBarrier() {
    if (monitor != null) {
      arrivalNanos = System.nanoTime();
    }
  }

  /** Returns whether it is time to {@link #flush}. */
  boolean leaveBarrier() {
    if (monitor == null) {
      return false;
    }
    long nanos = System.nanoTime();
    waitedNanos += nanos - arrivalNanos;
    return nanos - flushedAtNanos >= INTERVAL_NANOS;
  }

  void countWindow() {
    windows++;
  }

  void flush(long nowPs, List<M> models) {
    if (monitor != null) {
      models.forEach(monitor::sample);
      if (reportsWindows) {
        monitor.advanced(nowPs, windows);
      }
      monitor.waited(waitedNanos);
    }
    windows = 0;
    waitedNanos = 0;
    flushedAtNanos = System.nanoTime();
  }
}
