package org.fujizuka.protocol.mpi;

import org.jspecify.annotations.Nullable;

/**
 * What ACP sends. {@code to} and {@code from} are global addresses, and a process is a rank of the
 * launch.
 */
public sealed interface AcpMessage {
  /** A message that must not overtake another on its way. */
  sealed interface Ordered extends AcpMessage {}

  /** Answered with {@link Done} by the TNI that it reaches. */
  record Put(long handle, long to, long bytes, byte @Nullable [] data) implements Ordered {}

  /**
   * Answered with {@link Fetched} by the TNI. {@code caller} is the process that has the handle.
   */
  record Get(int caller, long handle, long to, long from, long bytes) implements Ordered {}

  /** The data of a {@link Get}. */
  record Fetched(Get get, byte @Nullable [] data) implements Ordered {}

  /** Asks the destination's thread to get data from a process, and then to tell the caller. */
  record Delegation(int holder, Get get) implements AcpMessage {}

  /**
   * Answered with {@link Previous}. {@code change} is an update's name, or empty to compare and
   * swap.
   */
  record Atomic(
      long handle,
      long to,
      long from,
      int bytes,
      String change,
      long value,
      long expected,
      boolean byThread)
      implements Ordered {}

  /** What a word held before an {@link Atomic}. */
  record Previous(long handle, long to, byte[] data) implements AcpMessage {}

  /** Tells the receiver that its operation is complete. */
  record Done(long handle) implements AcpMessage {}

  /** The global addresses of a member's buffers, for the master of a collective. */
  record Enrol(long collective, int member, long[] buffers) implements AcpMessage {}

  /** A member's buffers may be used for one more round. */
  record Ready(long collective) implements AcpMessage {}

  /** From the master: a round is complete. */
  record Flag(long collective) implements AcpMessage {}

  /**
   * A subtree is at a barrier. In a reset, {@code claims} has each process and its new rank side by
   * side.
   */
  record Arrive(String call, int[] claims) implements AcpMessage {}

  /** All are at the barrier. After a reset, {@code order} has the process of each rank. */
  record Release(@Nullable RankList order) implements AcpMessage {}
}
