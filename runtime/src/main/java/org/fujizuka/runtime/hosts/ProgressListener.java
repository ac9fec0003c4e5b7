package org.fujizuka.runtime.hosts;

/** Is told a few times a second how far the simulation has come. */
@FunctionalInterface
public interface ProgressListener {
  void update(double virtualSeconds, long messages);
}
