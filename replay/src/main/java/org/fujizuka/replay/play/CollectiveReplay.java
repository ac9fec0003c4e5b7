package org.fujizuka.replay.play;

import java.util.function.Supplier;
import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.NeighborComm;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.internal.library.CollectiveViews;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.replay.record.Action;
import org.fujizuka.replay.record.Arguments;
import org.fujizuka.replay.record.Codes;
import org.fujizuka.replay.record.Step;
import org.jspecify.annotations.Nullable;

/** Replays a collective call. */
final class CollectiveReplay {

  /** One block for each rank. They are made when they are asked for, so they take no memory. */
  private record Listed(Arguments step, int from, boolean equal, int count) implements Blocks {
    @Override
    public Buffer get(int index) {
      return step.buffer(from + (equal ? 0 : index * Arguments.BUFFER));
    }
  }

  private final Comm comm;
  private final Arguments step;
  private final boolean blocks;
  private final int root;
  private final int sends;
  private final int receives;

  CollectiveReplay(Comm comm, Arguments step) {
    this.comm = CollectiveViews.inTasks(comm, CommState.of(comm).process().tasks()::begin);
    this.step = step;
    root = step.integer(0);
    blocks = step.at(2) == Step.NONE;
    sends = step.integer(4);
    receives = step.integer(5);
  }

  /** MPI ignores a missing buffer, or it is in place. */
  private Buffer send() {
    return sends == 0 ? Buffer.IN_PLACE : step.buffer(Step.FIRST_BUFFER);
  }

  private Buffer receive() {
    return receives == 0
        ? Buffer.IN_PLACE
        : step.buffer(Step.FIRST_BUFFER + sends * Arguments.BUFFER);
  }

  private Blocks sendBlocks(int count) {
    return sends == 0 ? Blocks.IN_PLACE : new Listed(step, Step.FIRST_BUFFER, sends == 1, count);
  }

  private Blocks receiveBlocks(int count) {
    return new Listed(step, Step.FIRST_BUFFER + sends * Arguments.BUFFER, receives == 1, count);
  }

  private <T> @Nullable T atRoot(T argument) {
    return comm.rank() == root ? argument : null;
  }

  private @Nullable Request either(Runnable blocking, Supplier<Request> immediate) {
    if (blocks) {
      blocking.run();
      return null;
    }
    return immediate.get();
  }

  /** Returns the request of a non-blocking call. The wait of a blocking one is a task. */
  @Nullable Request run() {
    Buffer send = send();
    Buffer receive = receive();
    Op op = Codes.operation(step.integer(3));
    return switch (step.action()) {
      case BARRIER -> either(comm::barrier, comm::ibarrier);
      case BCAST -> either(() -> comm.bcast(receive, root), () -> comm.ibcast(receive, root));
      case REDUCE ->
          either(
              () -> comm.reduce(send, atRoot(receive), op, root),
              () -> comm.ireduce(send, atRoot(receive), op, root));
      case ALLREDUCE ->
          either(() -> comm.allreduce(send, receive, op), () -> comm.iallreduce(send, receive, op));
      case SCAN -> either(() -> comm.scan(send, receive, op), () -> comm.iscan(send, receive, op));
      case EXSCAN ->
          either(() -> comm.exscan(send, receive, op), () -> comm.iexscan(send, receive, op));
      case REDUCE_SCATTER -> {
        int[] counts = step.integers(step.size() - comm.size(), comm.size());
        yield either(
            () -> comm.reduceScatter(send, receive, counts, op),
            () -> comm.ireduceScatter(send, receive, counts, op));
      }
      case REDUCE_SCATTER_BLOCK ->
          either(
              () -> comm.reduceScatterBlock(send, receive, op),
              () -> comm.ireduceScatterBlock(send, receive, op));
      case GATHER ->
          either(
              () -> comm.gather(send, atRoot(receive), root),
              () -> comm.igather(send, atRoot(receive), root));
      case SCATTER ->
          either(
              () -> comm.scatter(atRoot(send), receive, root),
              () -> comm.iscatter(atRoot(send), receive, root));
      case ALLGATHER ->
          either(() -> comm.allgather(send, receive), () -> comm.iallgather(send, receive));
      case ALLTOALL ->
          either(() -> comm.alltoall(send, receive), () -> comm.ialltoall(send, receive));
      case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLTOALL -> amongNeighbours((NeighborComm) comm);
      default -> withBlocks(sendBlocks(comm.size()), receiveBlocks(comm.size()));
    };
  }

  private @Nullable Request withBlocks(Blocks send, Blocks receive) {
    return switch (step.action()) {
      case GATHERV ->
          either(
              () -> comm.gatherv(send(), atRoot(receive), root),
              () -> comm.igatherv(send(), atRoot(receive), root));
      case SCATTERV ->
          either(
              () -> comm.scatterv(atRoot(send), receive(), root),
              () -> comm.iscatterv(atRoot(send), receive(), root));
      case ALLGATHERV ->
          either(() -> comm.allgatherv(send(), receive), () -> comm.iallgatherv(send(), receive));
      case ALLTOALLV ->
          either(() -> comm.alltoallv(send, receive), () -> comm.ialltoallv(send, receive));
      default -> either(() -> comm.alltoallw(send, receive), () -> comm.ialltoallw(send, receive));
    };
  }

  private @Nullable Request amongNeighbours(NeighborComm topology) {
    int count = topology.sources().length;
    boolean listed = step.statement().text().equals(Codes.LISTED) || count == 0;
    Blocks receive = listed ? receiveBlocks(count) : Blocks.even(receive(), count);
    if (step.action() == Action.NEIGHBOR_ALLGATHER) {
      return either(
          () -> topology.neighborAllgather(send(), receive),
          () -> topology.ineighborAllgather(send(), receive));
    }
    Blocks send =
        listed
            ? new Listed(step, Step.FIRST_BUFFER, sends == 1, count)
            : Blocks.even(send(), count);
    return either(
        () -> topology.neighborAlltoall(send, receive),
        () -> topology.ineighborAlltoall(send, receive));
  }
}
