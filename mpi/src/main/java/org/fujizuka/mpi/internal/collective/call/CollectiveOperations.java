package org.fujizuka.mpi.internal.collective.call;

import java.util.function.IntFunction;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Op;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of one kind of communicator. Each runs to its end, on the program's fiber or on a
 * strand.
 */
interface CollectiveOperations {
  void barrier(Invocation call);

  void bcast(Invocation call, Buffer buffer, int root);

  void reduce(Invocation call, Buffer send, @Nullable Buffer receive, Op op, int root);

  /** An all-reduce or a scan. */
  void reduceOnAll(Invocation call, Collective collective, Buffer send, Buffer receive, Op op);

  /** With no counts, in equal blocks. */
  void reduceScatter(Invocation call, Buffer send, Buffer receive, int @Nullable [] counts, Op op);

  /** Blocks are asked for only on the ranks that need them, with their number. */
  void gather(
      Invocation call, Collective collective, Buffer send, IntFunction<Blocks> receive, int root);

  void scatter(
      Invocation call, Collective collective, IntFunction<Blocks> send, Buffer receive, int root);

  void allgather(Invocation call, Collective collective, Buffer send, IntFunction<Blocks> receive);

  /** In place, {@code send} is null. */
  void alltoall(
      Invocation call,
      Collective collective,
      @Nullable IntFunction<Blocks> send,
      IntFunction<Blocks> receive);
}
