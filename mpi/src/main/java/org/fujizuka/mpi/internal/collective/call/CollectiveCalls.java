package org.fujizuka.mpi.internal.collective.call;

import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.internal.collective.Pipeline;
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

  default Request immediate(String name, Function<Invocation, Pipeline> body) {
    return start(name, call -> call.complete(body.apply(call)));
  }

  /** Makes a blocking call. A view for tasks overrides this to leave the waiting for later. */
  default void block(String name, Function<Invocation, Pipeline> body) {
    Invocation call = Invocation.next(state(), name);
    call.complete(body.apply(call));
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
    block("MPI_Barrier", bodies()::barrier);
  }

  @Override
  default Request ibarrier() {
    return immediate("MPI_Ibarrier", call -> bodies().barrier(call));
  }

  @Override
  default void bcast(Buffer buffer, int root) {
    block("MPI_Bcast", call -> bodies().bcast(call, buffer, root));
  }

  @Override
  default Request ibcast(Buffer buffer, int root) {
    return immediate("MPI_Ibcast", call -> bodies().bcast(call, buffer, root));
  }

  @Override
  default void reduce(Buffer send, @Nullable Buffer receive, Op op, int root) {
    block("MPI_Reduce", call -> bodies().reduce(call, send, receive, op, root));
  }

  @Override
  default Request ireduce(Buffer send, @Nullable Buffer receive, Op op, int root) {
    return immediate("MPI_Ireduce", call -> bodies().reduce(call, send, receive, op, root));
  }

  @Override
  default void allreduce(Buffer send, Buffer receive, Op op) {
    block(
        "MPI_Allreduce",
        call -> bodies().reduceOnAll(call, Collective.ALLREDUCE, send, receive, op));
  }

  @Override
  default Request iallreduce(Buffer send, Buffer receive, Op op) {
    return immediate(
        "MPI_Iallreduce",
        call -> bodies().reduceOnAll(call, Collective.ALLREDUCE, send, receive, op));
  }

  @Override
  default void reduceScatter(Buffer send, Buffer receive, int[] counts, Op op) {
    block("MPI_Reduce_scatter", call -> bodies().reduceScatter(call, send, receive, counts, op));
  }

  @Override
  default Request ireduceScatter(Buffer send, Buffer receive, int[] counts, Op op) {
    return immediate(
        "MPI_Ireduce_scatter", call -> bodies().reduceScatter(call, send, receive, counts, op));
  }

  @Override
  default void reduceScatterBlock(Buffer send, Buffer receive, Op op) {
    block(
        "MPI_Reduce_scatter_block", call -> bodies().reduceScatter(call, send, receive, null, op));
  }

  @Override
  default Request ireduceScatterBlock(Buffer send, Buffer receive, Op op) {
    return immediate(
        "MPI_Ireduce_scatter_block", call -> bodies().reduceScatter(call, send, receive, null, op));
  }

  @Override
  default void scan(Buffer send, Buffer receive, Op op) {
    block("MPI_Scan", call -> bodies().reduceOnAll(call, Collective.SCAN, send, receive, op));
  }

  @Override
  default Request iscan(Buffer send, Buffer receive, Op op) {
    return immediate(
        "MPI_Iscan", call -> bodies().reduceOnAll(call, Collective.SCAN, send, receive, op));
  }

  @Override
  default void exscan(Buffer send, Buffer receive, Op op) {
    block("MPI_Exscan", call -> bodies().reduceOnAll(call, Collective.EXSCAN, send, receive, op));
  }

  @Override
  default Request iexscan(Buffer send, Buffer receive, Op op) {
    return immediate(
        "MPI_Iexscan", call -> bodies().reduceOnAll(call, Collective.EXSCAN, send, receive, op));
  }

  @Override
  default void gather(Buffer send, @Nullable Buffer receive, int root) {
    block(
        "MPI_Gather",
        call -> bodies().gather(call, Collective.GATHER, send, cut(call, receive), root));
  }

  @Override
  default Request igather(Buffer send, @Nullable Buffer receive, int root) {
    return immediate(
        "MPI_Igather",
        call -> bodies().gather(call, Collective.GATHER, send, cut(call, receive), root));
  }

  @Override
  default void gatherv(Buffer send, @Nullable Blocks receive, int root) {
    block(
        "MPI_Gatherv",
        call -> bodies().gather(call, Collective.GATHERV, send, listed(call, receive), root));
  }

  @Override
  default Request igatherv(Buffer send, @Nullable Blocks receive, int root) {
    return immediate(
        "MPI_Igatherv",
        call -> bodies().gather(call, Collective.GATHERV, send, listed(call, receive), root));
  }

  @Override
  default void scatter(@Nullable Buffer send, Buffer receive, int root) {
    block(
        "MPI_Scatter",
        call -> bodies().scatter(call, Collective.SCATTER, cut(call, send), receive, root));
  }

  @Override
  default Request iscatter(@Nullable Buffer send, Buffer receive, int root) {
    return immediate(
        "MPI_Iscatter",
        call -> bodies().scatter(call, Collective.SCATTER, cut(call, send), receive, root));
  }

  @Override
  default void scatterv(@Nullable Blocks send, Buffer receive, int root) {
    block(
        "MPI_Scatterv",
        call -> bodies().scatter(call, Collective.SCATTERV, listed(call, send), receive, root));
  }

  @Override
  default Request iscatterv(@Nullable Blocks send, Buffer receive, int root) {
    return immediate(
        "MPI_Iscatterv",
        call -> bodies().scatter(call, Collective.SCATTERV, listed(call, send), receive, root));
  }

  @Override
  default void allgather(Buffer send, Buffer receive) {
    block(
        "MPI_Allgather",
        call -> bodies().allgather(call, Collective.ALLGATHER, send, cut(call, receive)));
  }

  @Override
  default Request iallgather(Buffer send, Buffer receive) {
    return immediate(
        "MPI_Iallgather",
        call -> bodies().allgather(call, Collective.ALLGATHER, send, cut(call, receive)));
  }

  @Override
  default void allgatherv(Buffer send, Blocks receive) {
    block(
        "MPI_Allgatherv",
        call -> bodies().allgather(call, Collective.ALLGATHERV, send, listed(call, receive)));
  }

  @Override
  default Request iallgatherv(Buffer send, Blocks receive) {
    return immediate(
        "MPI_Iallgatherv",
        call -> bodies().allgather(call, Collective.ALLGATHERV, send, listed(call, receive)));
  }

  @Override
  default void alltoall(Buffer send, Buffer receive) {
    block(
        "MPI_Alltoall",
        call ->
            bodies()
                .alltoall(
                    call,
                    Collective.ALLTOALL,
                    Arguments.isInPlace(send) ? null : cut(call, send),
                    cut(call, receive)));
  }

  @Override
  default Request ialltoall(Buffer send, Buffer receive) {
    return immediate(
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
    block(
        "MPI_Alltoallv",
        call ->
            bodies().alltoall(call, Collective.ALLTOALLV, sent(call, send), listed(call, receive)));
  }

  @Override
  default Request ialltoallv(Blocks send, Blocks receive) {
    return immediate(
        "MPI_Ialltoallv",
        call ->
            bodies().alltoall(call, Collective.ALLTOALLV, sent(call, send), listed(call, receive)));
  }

  @Override
  default void alltoallw(Blocks send, Blocks receive) {
    block(
        "MPI_Alltoallw",
        call ->
            bodies().alltoall(call, Collective.ALLTOALLW, sent(call, send), listed(call, receive)));
  }

  @Override
  default Request ialltoallw(Blocks send, Blocks receive) {
    return immediate(
        "MPI_Ialltoallw",
        call ->
            bodies().alltoall(call, Collective.ALLTOALLW, sent(call, send), listed(call, receive)));
  }
}
