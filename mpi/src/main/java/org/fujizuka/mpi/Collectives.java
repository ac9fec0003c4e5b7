package org.fujizuka.mpi;

import org.jspecify.annotations.Nullable;

/**
 * The blocking collectives. Every rank of a communicator calls the same ones in the same order.
 *
 * <p>A buffer that holds a block for each rank is cut into equal parts. An argument that only the
 * root uses may be null elsewhere. On an inter-communicator the root passes {@link Comm#ROOT}, the
 * rest of its group {@link Comm#PROC_NULL}, and the other group the root's rank.
 */
public interface Collectives {
  void barrier();

  void bcast(Buffer buffer, int root);

  /** The root may send {@link Buffer#IN_PLACE}. */
  void reduce(Buffer send, @Nullable Buffer receive, Op op, int root);

  /** All ranks may send {@link Buffer#IN_PLACE}, here and in the scans and the all-gathers. */
  void allreduce(Buffer send, Buffer receive, Op op);

  /** Rank {@code r} receives {@code counts[r]} elements. In place, {@code receive} holds all. */
  void reduceScatter(Buffer send, Buffer receive, int[] counts, Op op);

  void reduceScatterBlock(Buffer send, Buffer receive, Op op);

  void scan(Buffer send, Buffer receive, Op op);

  /** Rank 0's {@code receive} is left as it is. */
  void exscan(Buffer send, Buffer receive, Op op);

  /** The root may send {@link Buffer#IN_PLACE}. */
  void gather(Buffer send, @Nullable Buffer receive, int root);

  void gatherv(Buffer send, @Nullable Blocks receive, int root);

  /** The root may receive {@link Buffer#IN_PLACE}. */
  void scatter(@Nullable Buffer send, Buffer receive, int root);

  void scatterv(@Nullable Blocks send, Buffer receive, int root);

  void allgather(Buffer send, Buffer receive);

  void allgatherv(Buffer send, Blocks receive);

  /** All ranks may send {@link Buffer#IN_PLACE}, or in the next two {@link Blocks#IN_PLACE}. */
  void alltoall(Buffer send, Buffer receive);

  void alltoallv(Blocks send, Blocks receive);

  void alltoallw(Blocks send, Blocks receive);
}
