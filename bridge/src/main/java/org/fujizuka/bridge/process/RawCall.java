package org.fujizuka.bridge.process;

import org.jspecify.annotations.Nullable;

/**
 * A call as a process has posted it.
 *
 * @param site where in the program it was made
 * @param cpuNanos the processor time since the last call, if that is measured
 * @param carried the contents of its send buffer, if they came along
 */
public record RawCall(
    int function, long flags, long site, long cpuNanos, long[] words, byte @Nullable [] carried) {
  public boolean isFortran() {
    return (flags & 1) != 0;
  }

  public boolean isFromMainThread() {
    return (flags & 8) == 0;
  }
}
