package org.fujizuka.mpi.internal.collective.call;

import java.util.function.IntFunction;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of one kind of communicator. Each method runs on the program's fiber or in a
 * {@link BackgroundTask}. It begins the call, and its pipeline does the rest.
 */
interface CollectiveOperations {
  static CollectiveOperations of(CommState comm) {
    return comm.remote() == null ? IntraCollectives.INSTANCE : InterCollectives.INSTANCE;
  }

  Pipeline barrier(Invocation call);

  Pipeline bcast(Invocation call, Buffer buffer, int root);

  Pipeline reduce(Invocation call, Buffer send, @Nullable Buffer receive, Op op, int root);

  /** Runs an all-reduce or a scan. */
  Pipeline reduceOnAll(Invocation call, Collective collective, Buffer send, Buffer receive, Op op);

  /** If {@code counts} is null, the blocks are equal. */
  Pipeline reduceScatter(
      Invocation call, Buffer send, Buffer receive, int @Nullable [] counts, Op op);

  /**
   * {@code receive} makes the given number of blocks. It is called only on the ranks that need
   * them.
   */
  Pipeline gather(
      Invocation call, Collective collective, Buffer send, IntFunction<Blocks> receive, int root);

  Pipeline scatter(
      Invocation call, Collective collective, IntFunction<Blocks> send, Buffer receive, int root);

  Pipeline allgather(
      Invocation call, Collective collective, Buffer send, IntFunction<Blocks> receive);

  /** {@code send} is null for a call in place. */
  Pipeline alltoall(
      Invocation call,
      Collective collective,
      @Nullable IntFunction<Blocks> send,
      IntFunction<Blocks> receive);
}
