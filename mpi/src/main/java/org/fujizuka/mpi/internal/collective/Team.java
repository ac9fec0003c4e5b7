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

  /** False once the ranks have found that the types of one are not predefined. */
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

  /** Pipelines side by side, until all have ended. */
  Pipeline interleaving(List<? extends Pipeline> pipelines);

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

  /** Broadcasts one word on the barrier gates. Returns null if the call cannot use them. */
  default @Nullable Pipeline announcingOnGates() {
    return null;
  }

  /** Spends the time of looking up or moving so many ranks' blocks one by one. */
  void handleBlocks(long blocks);

  /** Another collective as a step of this one, with the algorithm that the tables choose. */
  Pipeline nested(Collective collective, Operands operands);

  default Pipeline sending(Buffer data, int peer) {
    return Pipeline.of(isend(data, peer));
  }

  default Pipeline receiving(Buffer data, int peer) {
    return Pipeline.of(irecv(data, peer));
  }

  default Pipeline exchanging(Buffer sent, int destination, Buffer received, int source) {
    return Pipeline.of(List.of(irecv(received, source), isend(sent, destination)));
  }

  /** Moves data from one rank to another, unless they are the same. Every rank may call it. */
  default Pipeline passing(Buffer data, int from, int to) {
    if (from != to && rank() == from) {
      return sending(data, to);
    }
    return from != to && rank() == to ? receiving(data, from) : Pipeline.ended();
  }

  /** The rank that is so many steps after this one, where rank 0 follows the last. */
  default int after(int steps) {
    return Math.floorMod(rank() + steps, size());
  }
}
