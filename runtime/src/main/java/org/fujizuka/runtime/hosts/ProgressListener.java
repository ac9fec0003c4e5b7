package org.fujizuka.runtime.hosts;

/** Hears a few times a second how far a launch has come. */
@FunctionalInterface
public interface ProgressListener {
  void update(double virtualSeconds, long messages);
}
