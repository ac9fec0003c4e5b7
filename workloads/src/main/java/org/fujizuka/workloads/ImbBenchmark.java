package org.fujizuka.workloads;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.Request;

/** The loops of the Intel MPI Benchmarks. The root is rank 0. */
enum ImbBenchmark {
  PING_PONG("PingPong"),
  PING_PING("PingPing"),
  SENDRECV("Sendrecv"),
  EXCHANGE("Exchange"),
  BARRIER("Barrier"),
  BCAST("Bcast"),
  REDUCE("Reduce"),
  ALLREDUCE("Allreduce"),
  REDUCE_SCATTER("Reduce_scatter"),
  GATHER("Gather"),
  GATHERV("Gatherv"),
  SCATTER("Scatter"),
  SCATTERV("Scatterv"),
  ALLGATHER("Allgather"),
  ALLGATHERV("Allgatherv"),
  ALLTOALL("Alltoall"),
  ALLTOALLV("Alltoallv");

  private final String title;

  ImbBenchmark(String title) {
    this.title = title;
  }

  static ImbBenchmark named(String word) {
    return Arrays.stream(values())
        .filter(each -> each.title.equalsIgnoreCase(word))
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException("there is no benchmark '" + word + "'"));
  }

  String title() {
    return title;
  }

  /** Whether ranks 0 and 1 alone take part. */
  boolean isPair() {
    return this == PING_PONG || this == PING_PING;
  }

  boolean isCollective() {
    return compareTo(BARRIER) >= 0;
  }

  /** One iteration. A reduction sums the whole elements in so many bytes. */
  Runnable step(Mpi mpi, long bytes, Datatype type) {
    Buffer block = Buffer.ofSize(bytes);
    if (isCollective()) {
      return collective(mpi.world(), block, Buffer.ofSize(bytes / type.size(), type));
    }
    return isPair() && mpi.world().rank() > 1 ? () -> {} : pointToPoint(mpi, block);
  }

  private Runnable pointToPoint(Mpi mpi, Buffer block) {
    Comm world = mpi.world();
    int ranks = isPair() ? 2 : world.size();
    int right = (world.rank() + 1) % ranks;
    int left = (world.rank() + ranks - 1) % ranks;
    return switch (this) {
      case PING_PONG ->
          world.rank() == 0
              ? () -> {
                world.send(block, right, 0);
                world.recv(block, right, 0);
              }
              : () -> {
                world.recv(block, right, 0);
                world.send(block, right, 0);
              };
      case PING_PING ->
          () -> {
            Request send = world.isend(block, right, 0);
            world.recv(block, right, 0);
            send.await();
          };
      case SENDRECV -> () -> world.sendrecv(block, right, 0, block, left, 0);
      default ->
          () -> {
            Request[] sends = {world.isend(block, left, 0), world.isend(block, right, 0)};
            world.recv(block, left, 0);
            world.recv(block, right, 0);
            mpi.awaitAll(sends);
          };
    };
  }

  private Runnable collective(Comm world, Buffer block, Buffer vector) {
    Buffer all = Buffer.ofSize(block.bytes() * world.size());
    Blocks blocks = Blocks.even(all, world.size());
    return switch (this) {
      case BCAST -> () -> world.bcast(block, 0);
      case REDUCE -> () -> world.reduce(vector, vector, Op.SUM, 0);
      case ALLREDUCE -> () -> world.allreduce(vector, vector, Op.SUM);
      case REDUCE_SCATTER ->
          () -> world.reduceScatter(vector, vector, shares(vector.count(), world.size()), Op.SUM);
      case GATHER -> () -> world.gather(block, all, 0);
      case GATHERV -> () -> world.gatherv(block, blocks, 0);
      case SCATTER -> () -> world.scatter(all, block, 0);
      case SCATTERV -> () -> world.scatterv(blocks, block, 0);
      case ALLGATHER -> () -> world.allgather(block, all);
      case ALLGATHERV -> () -> world.allgatherv(block, blocks);
      case ALLTOALL -> () -> world.alltoall(all, all);
      case ALLTOALLV -> () -> world.alltoallv(blocks, blocks);
      default -> world::barrier;
    };
  }

  private static int[] shares(long count, int ranks) {
    return IntStream.range(0, ranks)
        .map(rank -> Math.toIntExact(count / ranks + (rank < count % ranks ? 1 : 0)))
        .toArray();
  }
}
