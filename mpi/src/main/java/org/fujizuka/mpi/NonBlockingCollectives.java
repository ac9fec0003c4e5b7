package org.fujizuka.mpi;

import org.jspecify.annotations.Nullable;

/**
 * The non-blocking forms of {@link Collectives}. They use the same algorithms but never the barrier
 * gates, and move only while the rank is inside an MPI call.
 */
public interface NonBlockingCollectives {
  Request ibarrier();

  Request ibcast(Buffer buffer, int root);

  Request ireduce(Buffer send, @Nullable Buffer receive, Op op, int root);

  Request iallreduce(Buffer send, Buffer receive, Op op);

  Request ireduceScatter(Buffer send, Buffer receive, int[] counts, Op op);

  Request ireduceScatterBlock(Buffer send, Buffer receive, Op op);

  Request iscan(Buffer send, Buffer receive, Op op);

  Request iexscan(Buffer send, Buffer receive, Op op);

  Request igather(Buffer send, @Nullable Buffer receive, int root);

  Request igatherv(Buffer send, @Nullable Blocks receive, int root);

  Request iscatter(@Nullable Buffer send, Buffer receive, int root);

  Request iscatterv(@Nullable Blocks send, Buffer receive, int root);

  Request iallgather(Buffer send, Buffer receive);

  Request iallgatherv(Buffer send, Blocks receive);

  Request ialltoall(Buffer send, Buffer receive);

  Request ialltoallv(Blocks send, Blocks receive);

  Request ialltoallw(Blocks send, Blocks receive);
}
