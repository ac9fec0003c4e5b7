package org.fujizuka.mpi.internal.collective.call;

import org.fujizuka.mpi.internal.process.Task;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.jspecify.annotations.Nullable;

/** A communicator's collectives, blocking and not. */
public interface CollectiveCalls extends Comm {
  CommState state();

  private CollectiveOperations bodies() {
    return CollectiveOperations.of(state());
  }

  /**
   * Starts the work of a non-blocking call. A persistent view overrides this to keep it for later.
   */
  default Request start(String name, Consumer<Invocation> body) {
    return CollectiveRequest.start(state(), name, body);
  }

  private void await(Task call) {
    state().process().tasks().await(call);
  }

  private static IntFunction<Blocks> cut(Invocation call, @Nullable Buffer whole) {
    return count -> Arguments.even(call, whole, count);
  }

  private static IntFunction<Blocks> listed(Invocation call, @Nullable Blocks blocks) {
    return count -> Arguments.blocks(call, blocks, count);
  }

  private static @Nullable IntFunction<Blocks> sent(Invocation call, Blocks blocks) {
    return Blocks.IN_PLACE.equals(blocks) ? null : listed(call, blocks);
  }

  @Override
  default void barrier() {
    await(CollectiveTasks.barrier(state()));
  }

  @Override
  default Request ibarrier() {
    return start("MPI_Ibarrier", call -> call.complete(bodies().barrier(call)));
  }

  @Override
  default void bcast(Buffer buffer, int root) {
    await(CollectiveTasks.bcast(state(), buffer, root));
  }

  @Override
  default Request ibcast(Buffer buffer, int root) {
    return start("MPI_Ibcast", call -> call.complete(bodies().bcast(call, buffer, root)));
  }

  @Override
  default void reduce(Buffer send, @Nullable Buffer receive, Op op, int root) {
    await(CollectiveTasks.reduce(state(), send, receive, op, root));
  }

  @Override
  default Request ireduce(Buffer send, @Nullable Buffer receive, Op op, int root) {
    return start(
        "MPI_Ireduce", call -> call.complete(bodies().reduce(call, send, receive, op, root)));
  }

  @Override
  default void allreduce(Buffer send, Buffer receive, Op op) {
    await(CollectiveTasks.allreduce(state(), send, receive, op));
  }

  @Override
  default Request iallreduce(Buffer send, Buffer receive, Op op) {
    return start(
        "MPI_Iallreduce",
        call -> call.complete(bodies().reduceOnAll(call, Collective.ALLREDUCE, send, receive, op)));
  }

  @Override
  default void reduceScatter(Buffer send, Buffer receive, int[] counts, Op op) {
    Invocation call = Invocation.next(state(), "MPI_Reduce_scatter");
    bodies().reduceScatter(call, send, receive, counts, op);
  }

  @Override
  default Request ireduceScatter(Buffer send, Buffer receive, int[] counts, Op op) {
    return start(
        "MPI_Ireduce_scatter", call -> bodies().reduceScatter(call, send, receive, counts, op));
  }

  @Override
  default void reduceScatterBlock(Buffer send, Buffer receive, Op op) {
    Invocation call = Invocation.next(state(), "MPI_Reduce_scatter_block");
    bodies().reduceScatter(call, send, receive, null, op);
  }

  @Override
  default Request ireduceScatterBlock(Buffer send, Buffer receive, Op op) {
    return start(
        "MPI_Ireduce_scatter_block", call -> bodies().reduceScatter(call, send, receive, null, op));
  }

  @Override
  default void scan(Buffer send, Buffer receive, Op op) {
    Invocation call = Invocation.next(state(), "MPI_Scan");
    call.complete(bodies().reduceOnAll(call, Collective.SCAN, send, receive, op));
  }

  @Override
  default Request iscan(Buffer send, Buffer receive, Op op) {
    return start(
        "MPI_Iscan",
        call -> call.complete(bodies().reduceOnAll(call, Collective.SCAN, send, receive, op)));
  }

  @Override
  default void exscan(Buffer send, Buffer receive, Op op) {
    Invocation call = Invocation.next(state(), "MPI_Exscan");
    call.complete(bodies().reduceOnAll(call, Collective.EXSCAN, send, receive, op));
  }

  @Override
  default Request iexscan(Buffer send, Buffer receive, Op op) {
    return start(
        "MPI_Iexscan",
        call -> call.complete(bodies().reduceOnAll(call, Collective.EXSCAN, send, receive, op)));
  }

  @Override
  default void gather(Buffer send, @Nullable Buffer receive, int root) {
    Invocation call = Invocation.next(state(), "MPI_Gather");
    bodies().gather(call, Collective.GATHER, send, cut(call, receive), root);
  }

  @Override
  default Request igather(Buffer send, @Nullable Buffer receive, int root) {
    return start(
        "MPI_Igather",
        call -> bodies().gather(call, Collective.GATHER, send, cut(call, receive), root));
  }

  @Override
  default void gatherv(Buffer send, @Nullable Blocks receive, int root) {
    Invocation call = Invocation.next(state(), "MPI_Gatherv");
    bodies().gather(call, Collective.GATHERV, send, listed(call, receive), root);
  }

  @Override
  default Request igatherv(Buffer send, @Nullable Blocks receive, int root) {
    return start(
        "MPI_Igatherv",
        call -> bodies().gather(call, Collective.GATHERV, send, listed(call, receive), root));
  }

  @Override
  default void scatter(@Nullable Buffer send, Buffer receive, int root) {
    Invocation call = Invocation.next(state(), "MPI_Scatter");
    bodies().scatter(call, Collective.SCATTER, cut(call, send), receive, root);
  }

  @Override
  default Request iscatter(@Nullable Buffer send, Buffer receive, int root) {
    return start(
        "MPI_Iscatter",
        call -> bodies().scatter(call, Collective.SCATTER, cut(call, send), receive, root));
  }

  @Override
  default void scatterv(@Nullable Blocks send, Buffer receive, int root) {
    Invocation call = Invocation.next(state(), "MPI_Scatterv");
    bodies().scatter(call, Collective.SCATTERV, listed(call, send), receive, root);
  }

  @Override
  default Request iscatterv(@Nullable Blocks send, Buffer receive, int root) {
    return start(
        "MPI_Iscatterv",
        call -> bodies().scatter(call, Collective.SCATTERV, listed(call, send), receive, root));
  }

  @Override
  default void allgather(Buffer send, Buffer receive) {
    Invocation call = Invocation.next(state(), "MPI_Allgather");
    bodies().allgather(call, Collective.ALLGATHER, send, cut(call, receive));
  }

  @Override
  default Request iallgather(Buffer send, Buffer receive) {
    return start(
        "MPI_Iallgather",
        call -> bodies().allgather(call, Collective.ALLGATHER, send, cut(call, receive)));
  }

  @Override
  default void allgatherv(Buffer send, Blocks receive) {
    Invocation call = Invocation.next(state(), "MPI_Allgatherv");
    bodies().allgather(call, Collective.ALLGATHERV, send, listed(call, receive));
  }

  @Override
  default Request iallgatherv(Buffer send, Blocks receive) {
    return start(
        "MPI_Iallgatherv",
        call -> bodies().allgather(call, Collective.ALLGATHERV, send, listed(call, receive)));
  }

  @Override
  default void alltoall(Buffer send, Buffer receive) {
    Invocation call = Invocation.next(state(), "MPI_Alltoall");
    bodies()
        .alltoall(
            call,
            Collective.ALLTOALL,
            Arguments.isInPlace(send) ? null : cut(call, send),
            cut(call, receive));
  }

  @Override
  default Request ialltoall(Buffer send, Buffer receive) {
    return start(
        "MPI_Ialltoall",
        call ->
            bodies()
                .alltoall(
                    call,
                    Collective.ALLTOALL,
                    Arguments.isInPlace(send) ? null : cut(call, send),
                    cut(call, receive)));
  }

  @Override
  default void alltoallv(Blocks send, Blocks receive) {
    Invocation call = Invocation.next(state(), "MPI_Alltoallv");
    bodies().alltoall(call, Collective.ALLTOALLV, sent(call, send), listed(call, receive));
  }

  @Override
  default Request ialltoallv(Blocks send, Blocks receive) {
    return start(
        "MPI_Ialltoallv",
        call ->
            bodies().alltoall(call, Collective.ALLTOALLV, sent(call, send), listed(call, receive)));
  }

  @Override
  default void alltoallw(Blocks send, Blocks receive) {
    Invocation call = Invocation.next(state(), "MPI_Alltoallw");
    bodies().alltoall(call, Collective.ALLTOALLW, sent(call, send), listed(call, receive));
  }

  @Override
  default Request ialltoallw(Blocks send, Blocks receive) {
    return start(
        "MPI_Ialltoallw",
        call ->
            bodies().alltoall(call, Collective.ALLTOALLW, sent(call, send), listed(call, receive)));
  }
}
