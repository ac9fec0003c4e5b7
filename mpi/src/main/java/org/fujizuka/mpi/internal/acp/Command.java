package org.fujizuka.mpi.internal.acp;

import org.jspecify.annotations.Nullable;

/**
 * An entry of the command queue.
 *
 * @param receiver the process that has {@code to}
 * @param holder the process that has {@code from}
 * @param after the handle that must be complete first, or 0
 * @param atomic null for a copy
 */
record Command(
    int receiver, long to, int holder, long from, long bytes, long after, @Nullable Change atomic) {
  /** As in {@link AcpMessage.Atomic}. */
  record Change(String name, long value, long expected) {}

  /** Whether the network keeps the two commands in order. */
  boolean hasSameRouteAs(Command other) {
    return receiver == other.receiver
        && holder == other.holder
        && Regions.colour(to) == Regions.colour(other.to)
        && Regions.colour(from) == Regions.colour(other.from);
  }

  Command orderedAfter(long handle) {
    return new Command(receiver, to, holder, from, bytes, handle, atomic);
  }
}
