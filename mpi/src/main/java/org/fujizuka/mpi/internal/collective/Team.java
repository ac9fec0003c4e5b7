package org.fujizuka.mpi.internal.collective;

import java.util.List;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.mpi.CollectiveCosts;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.group.Footprint;
import org.jspecify.annotations.Nullable;

/** One rank's view of a collective call: who takes part, and what an algorithm can do. */
public interface Team {
  /** A send or a receive that may not have finished. */
  interface Transfer {}

  /**
   * A sequence of transfers as a state machine. It can run side by side with others, and a rank
   * needs no stack while it waits in one.
   */
  @FunctionalInterface
  interface Pipeline {
    /** Does what can be done now. Returns the transfer to wait for next, or null at the end. */
    @Nullable Transfer advance();

    /** A pipeline that has nothing left to do. */
    static Pipeline ended() {
      return () -> null;
    }

    /** This pipeline, with an action at its end. */
    default Pipeline then(Runnable action) {
      return () -> {
        Transfer next = advance();
        if (next == null) {
          action.run();
        }
        return next;
      };
    }
  }

  int rank();

  int size();

  /** The nodes that the ranks are on. */
  Footprint footprint();

  CollectiveCosts costs();

  /** The launch's MCA parameters. */
  Mca mca();

  /** The TNIs that the library may use on a node. */
  int tnis();

  /** A vector is cut only at multiples of this: the size of a reduction's elements, or else 1. */
  long elementBytes();

  boolean isCommutative();

  boolean hasBuiltInOperation();

  /**
   * Whether every rank's types are predefined. All must ask, since the first time costs messages.
   */
  boolean hasPredefinedTypes();

  /** Whether the user has promised that all ranks give the same count. */
  default boolean hasSameCounts() {
    return mca().isOn(Mca.Parameter.COLL_TUNED_BCAST_SAME_COUNT);
  }

  /** The ranks of this team that are on this rank's node. */
  Team ofNode();

  /** The first rank of each node. Only those ranks may ask. */
  Team ofLeaders();

  /** The same ranks, whose sends are puts into fixed slots: at most one to each peer. */
  Team inSlots();

  Transfer isend(Buffer data, int peer);

  Transfer irecv(Buffer data, int peer);

  /** Writes into the peer's {@link #expect} with the same tag. It ends when the data has left. */
  Transfer put(Buffer data, int peer, int tag, int tni);

  /** Like {@link #put}, but it ends when the data has arrived. */
  Transfer deliver(Buffer data, int peer, int tag, int tni);

  /** Offers a buffer for the peer's put with the same tag. It ends when the data has arrived. */
  Transfer expect(Buffer data, int peer, int tag);

  void await(Transfer transfer);

  /** Blocks until a pipeline has ended. */
  default void complete(Pipeline pipeline) {
    for (Transfer next = pipeline.advance(); next != null; next = pipeline.advance()) {
      await(next);
    }
  }

  /** Runs pipelines side by side until all have ended. */
  void interleave(List<? extends Pipeline> pipelines);

  /** Allocates and {@linkplain #hold holds} a buffer, and spends the time of getting its pages. */
  default Buffer scratch(long bytes) {
    spend(costs().memory().allocatingPs(bytes));
    hold(bytes);
    return staging(bytes);
  }

  /**
   * Allocates bytes that cost the model nothing, because the real library works in the program's
   * buffer. They are only a size if the program's are.
   */
  Buffer staging(long bytes);

  /** Counts bytes against the node's memory until the algorithm ends. */
  void hold(long bytes);

  /** Gives scratch bytes back before the algorithm ends. */
  default void release(Buffer scratch) {
    hold(-scratch.bytes());
  }

  /** Copies inside this rank, and spends the time of that. */
  void copy(Buffer from, Buffer to);

  /** Sets {@code right} to {@code left} op {@code right}. */
  void combine(Buffer left, Buffer right);

  /** Spends processor time. */
  void spend(long picos);

  /** Spends the time of a pass over memory, which the node's other ranks may make longer. */
  default void stream(long bytes, long alonePs) {
    spend(alonePs);
  }

  /** Spends the time of registering buffers with the TNIs, which a Tofu algorithm's puts need. */
  default void registerBuffers() {
    spend(costs().puts().setupPs());
  }

  /** Spends the time of the copy with which an allreduce starts, from the send buffer. */
  default void copyFromSendBuffer(Buffer vector) {
    stream(vector.bytes(), costs().memory().copyingPs(vector.bytes()));
  }

  /**
   * Broadcasts one word on the barrier gates. Returns false at once if the call cannot use them.
   */
  default boolean announceOnGates() {
    return false;
  }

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

  /** Moves data from one rank to another, unless they are the same. Every rank may call it. */
  default void pass(Buffer data, int from, int to) {
    if (from != to && rank() == from) {
      send(data, to);
    } else if (from != to && rank() == to) {
      recv(data, from);
    }
  }

  /** The rank that is so many steps after this one, where rank 0 follows the last. */
  default int after(int steps) {
    return Math.floorMod(rank() + steps, size());
  }
}
