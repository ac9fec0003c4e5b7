package org.fujizuka.mpi.internal.collective;

import java.util.List;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.group.Footprint;
import org.jspecify.annotations.Nullable;

/** The ranks of one collective call, and what an algorithm can do among them. */
public interface Team {
  /** A send or a receive that may not have finished. */
  interface Transfer {}

  /** A line of work that goes on beside others. */
  @FunctionalInterface
  interface Lane {
    /** Does what can be done now. Returns what must finish first for more, or null at the end. */
    @Nullable Transfer advance();
  }

  int rank();

  int size();

  Footprint footprint();

  /** The TNIs that the library may use on a node. */
  int tnis();

  /** What a vector is cut at: the size of a reduction's elements, and otherwise 1. */
  long elementBytes();

  boolean isCommutative();

  boolean hasBuiltInOperation();

  /** Those of this team on this rank's node. */
  Team ofNode();

  /** The first rank on each node, for a caller that is one. */
  Team ofLeaders();

  /** The same ranks, whose sends are puts into fixed slots: at most one to each peer. */
  Team inSlots();

  Transfer isend(Buffer data, int peer);

  Transfer irecv(Buffer data, int peer);

  /** Writes into the peer's {@link #expect} with the same tag. It ends when the data has left. */
  Transfer put(Buffer data, int peer, int tag, int tni);

  /** The same, but it ends when the data has landed. */
  Transfer deliver(Buffer data, int peer, int tag, int tni);

  Transfer expect(Buffer data, int peer, int tag);

  void await(Transfer transfer);

  /** Runs lanes until all have ended. */
  void interleave(List<? extends Lane> lanes);

  /** New bytes, with contents if this rank's call has them. They count as {@link #hold} does. */
  Buffer scratch(long bytes);

  /** Counts bytes against the node's memory until the algorithm ends. */
  void hold(long bytes);

  /** Gives scratch bytes back before the algorithm ends. */
  default void release(Buffer scratch) {
    hold(-scratch.bytes());
  }

  void copy(Buffer from, Buffer to);

  /** Sets {@code right} to {@code left} op {@code right}. */
  void combine(Buffer left, Buffer right);

  /** Spends the time of looking up or moving so many ranks' blocks one by one. */
  void handleBlocks(long blocks);

  /** Runs another collective as a step of this one, with the algorithm that the tables choose. */
  void nest(Collective collective, Operands operands);

  default void send(Buffer data, int peer) {
    await(isend(data, peer));
  }

  default void recv(Buffer data, int peer) {
    await(irecv(data, peer));
  }

  default void exchange(Buffer sent, int destination, Buffer received, int source) {
    Transfer receiving = irecv(received, source);
    Transfer sending = isend(sent, destination);
    await(receiving);
    await(sending);
  }

  /** The rank so many after this one, round the ring. */
  default int after(int steps) {
    return Math.floorMod(rank() + steps, size());
  }
}
