package org.fujizuka.runtime.engine;

import org.fujizuka.actors.Hardware;
import org.fujizuka.actors.statistics.CounterValues;
import org.fujizuka.kernel.window.WindowMonitor;

/** Receives the metrics of this JVM's work. Any of its threads may call it. */
public interface Monitor extends WindowMonitor<Hardware> {
  /** Turns the measuring off. */
  Monitor NONE = new Monitor() {};

  default void launchStarted() {}

  @Override
  default void sample(Hardware hardware) {
    hardware.sampleCounters(this::counted);
  }

  /** A partition's counts have gone from one sample to the next. */
  default void counted(CounterValues before, CounterValues now) {}

  /** So many more bytes have gone to other workers. */
  default void exchanged(long bytes) {}
}
