package org.fujizuka.protocol.recording;

import org.fujizuka.protocol.mpi.CallSite;
import org.jspecify.annotations.Nullable;

/**
 * What a message of a recorded launch tells of how it came to be sent. It takes no room in the
 * model's message.
 *
 * @param path the critical path up to {@code sentPs}
 * @param since the communication with which that path ends
 * @param idealPs the time that the sender would have needed with an ideal network
 * @param withoutIoPs the same if its file calls, and those that it has waited for, were free
 */
public record Stamp(
    CriticalPath path,
    CallSite site,
    int rank,
    long sentPs,
    SinceWork since,
    long idealPs,
    long withoutIoPs) {
  /**
   * A path's end, from the last computation, file call or sleep on it.
   *
   * @param stallPs how much more of a rendezvous could have moved during that work, or negative if
   *     none was stalled
   * @param stalling the computation that has stalled it, if it was one
   */
  public record SinceWork(
      long fromPs, long protocolPs, long contentionPs, long stallPs, @Nullable Leg stalling) {
    public static SinceWork at(long fromPs) {
      return new SinceWork(fromPs, 0, 0, -1, null);
    }
  }

  /** The stamp of what follows from two messages, either of which may have none. */
  public static @Nullable Stamp afterBoth(@Nullable Stamp one, @Nullable Stamp other) {
    if (one == null || other == null) {
      return one == null ? other : one;
    }
    Stamp later =
        other.sentPs > one.sentPs || (other.sentPs == one.sentPs && other.rank < one.rank)
            ? other
            : one;
    return new Stamp(
        later.path,
        later.site,
        later.rank,
        later.sentPs,
        later.since,
        Math.max(one.idealPs, other.idealPs),
        Math.max(one.withoutIoPs, other.withoutIoPs));
  }
}
