package org.fujizuka.runtime.launch;

/** Hears a few times a second how far a launch has come. */
@FunctionalInterface
public interface Progress {
  void update(double virtualSeconds, long messages);
}
