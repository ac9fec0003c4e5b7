package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.Request;

/** Calls a collective on real numbers, and checks each rank's result against a serial reference. */
record EveryCollective(
    Comm comm,
    int count,
    int root,
    boolean inPlace,
    boolean blocking,
    boolean ordered,
    boolean real) {
  /** Composes maps x -> ax + b, each packed in a long: associative, and not commutative. */
  private static long compose(long left, long right) {
    long scale = right >> 32;
    return (((left >> 32) * scale) << 32) | ((left * scale + right) & 0xffffffffL);
  }

  private static final Op COMPOSE =
      Op.of(
          false,
          (left, right) -> {
            for (long i = 0; i < right.byteSize() / 8; i++) {
              right.setAtIndex(
                  ValueLayout.JAVA_LONG,
                  i,
                  compose(
                      left.getAtIndex(ValueLayout.JAVA_LONG, i),
                      right.getAtIndex(ValueLayout.JAVA_LONG, i)));
            }
          });

  private static long[] of(int rank, int length) {
    long[] numbers = new long[length];
    Arrays.setAll(numbers, i -> (rank * 1_000_003L + i + 1) * 0x9E3779B97F4A7C15L | (1L << 32));
    return numbers;
  }

  private long[] reduced(int ranks, int length) {
    long[] result = of(0, length);
    for (int rank = 1; rank < ranks; rank++) {
      long[] next = of(rank, length);
      Arrays.setAll(result, i -> ordered ? compose(result[i], next[i]) : result[i] + next[i]);
    }
    return result;
  }

  private Buffer buffer(long[] array) {
    return real ? Buffer.of(array) : Buffer.ofSize(array.length, Datatype.LONG);
  }

  private void call(Runnable atOnce, Supplier<Request> later) {
    if (blocking) {
      atOnce.run();
    } else {
      later.get().await();
    }
  }

  private void check(long[] got, long[] expected) {
    if (real) {
      assertThat(got).as("%s", this).isEqualTo(expected);
    }
  }

  void run(Collective collective) {
    switch (collective) {
      case BARRIER -> call(comm::barrier, comm::ibarrier);
      case BCAST -> {
        long[] data = of(comm.rank(), count);
        call(() -> comm.bcast(buffer(data), root), () -> comm.ibcast(buffer(data), root));
        check(data, of(root, count));
      }
      case REDUCE, ALLREDUCE, SCAN, EXSCAN -> reduce(collective);
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK ->
          reduceScatter(collective == Collective.REDUCE_SCATTER);
      case GATHER, GATHERV, ALLGATHER, ALLGATHERV -> gather(collective);
      case SCATTER, SCATTERV -> scatter(collective == Collective.SCATTERV);
      case ALLTOALL, ALLTOALLV, ALLTOALLW -> alltoall(collective);
    }
  }

  private void reduce(Collective collective) {
    boolean place = inPlace && (collective != Collective.REDUCE || comm.rank() == root);
    long[] result = place ? of(comm.rank(), count) : new long[count];
    long[] before = result.clone();
    Buffer send = place ? Buffer.IN_PLACE : buffer(of(comm.rank(), count));
    Buffer receive = buffer(result);
    Op op = ordered ? COMPOSE : Op.SUM;
    int ranks = comm.size();
    switch (collective) {
      case REDUCE -> {
        call(
            () -> comm.reduce(send, receive, op, root),
            () -> comm.ireduce(send, receive, op, root));
        ranks = comm.rank() == root ? ranks : 0;
      }
      case SCAN -> {
        call(() -> comm.scan(send, receive, op), () -> comm.iscan(send, receive, op));
        ranks = comm.rank() + 1;
      }
      case EXSCAN -> {
        call(() -> comm.exscan(send, receive, op), () -> comm.iexscan(send, receive, op));
        ranks = comm.rank();
      }
      default ->
          call(() -> comm.allreduce(send, receive, op), () -> comm.iallreduce(send, receive, op));
    }
    check(result, ranks == 0 ? before : reduced(ranks, count));
  }

  /** In the v forms every third block is empty. */
  private int[] counts(boolean varied, int shift) {
    return IntStream.range(0, comm.size())
        .map(rank -> varied ? count * ((rank + shift) % 3) : count)
        .toArray();
  }

  private static int[] starts(int[] counts) {
    int[] starts = new int[counts.length];
    Arrays.setAll(starts, rank -> rank == 0 ? 0 : starts[rank - 1] + counts[rank - 1]);
    return starts;
  }

  private static long[] block(long[] whole, int[] counts, int rank) {
    return Arrays.copyOfRange(whole, starts(counts)[rank], starts(counts)[rank] + counts[rank]);
  }

  private void reduceScatter(boolean varied) {
    int[] counts = counts(varied, 1);
    int total = Arrays.stream(counts).sum();
    long[] result = inPlace ? of(comm.rank(), total) : new long[counts[comm.rank()]];
    Buffer send = inPlace ? Buffer.IN_PLACE : buffer(of(comm.rank(), total));
    Op op = ordered ? COMPOSE : Op.SUM;
    if (varied) {
      call(
          () -> comm.reduceScatter(send, buffer(result), counts, op),
          () -> comm.ireduceScatter(send, buffer(result), counts, op));
    } else {
      call(
          () -> comm.reduceScatterBlock(send, buffer(result), op),
          () -> comm.ireduceScatterBlock(send, buffer(result), op));
    }
    check(
        Arrays.copyOf(result, counts[comm.rank()]),
        block(reduced(comm.size(), total), counts, comm.rank()));
  }

  private void gather(Collective collective) {
    int[] counts = counts(collective.key().endsWith("v"), 1);
    boolean receives = collective.key().startsWith("all") || comm.rank() == root;
    long[] own = of(comm.rank(), counts[comm.rank()]);
    long[] all = new long[Arrays.stream(counts).sum()];
    if (inPlace) {
      System.arraycopy(own, 0, all, starts(counts)[comm.rank()], own.length);
    }
    Buffer send = inPlace && receives ? Buffer.IN_PLACE : buffer(own);
    Buffer whole = receives ? buffer(all) : null;
    Blocks blocks = receives ? Blocks.of(whole, counts, starts(counts)) : null;
    switch (collective) {
      case GATHER ->
          call(() -> comm.gather(send, whole, root), () -> comm.igather(send, whole, root));
      case GATHERV ->
          call(() -> comm.gatherv(send, blocks, root), () -> comm.igatherv(send, blocks, root));
      case ALLGATHER -> call(() -> comm.allgather(send, whole), () -> comm.iallgather(send, whole));
      default -> call(() -> comm.allgatherv(send, blocks), () -> comm.iallgatherv(send, blocks));
    }
    if (receives) {
      check(
          all,
          IntStream.range(0, comm.size())
              .boxed()
              .flatMapToLong(rank -> Arrays.stream(of(rank, counts[rank])))
              .toArray());
    }
  }

  private void scatter(boolean varied) {
    int[] counts = counts(varied, 1);
    long[] all = of(root, Arrays.stream(counts).sum());
    long[] own = new long[counts[comm.rank()]];
    boolean place = inPlace && comm.rank() == root;
    Buffer whole = comm.rank() == root ? buffer(all) : null;
    Blocks blocks = whole == null ? null : Blocks.of(whole, counts, starts(counts));
    Buffer receive = place ? Buffer.IN_PLACE : buffer(own);
    if (varied) {
      call(() -> comm.scatterv(blocks, receive, root), () -> comm.iscatterv(blocks, receive, root));
    } else {
      call(() -> comm.scatter(whole, receive, root), () -> comm.iscatter(whole, receive, root));
    }
    check(place ? block(all, counts, root) : own, block(of(root, all.length), counts, comm.rank()));
  }

  private void alltoall(Collective collective) {
    boolean varied = collective != Collective.ALLTOALL;
    int[] counts = counts(varied, comm.rank());
    long[] own = of(comm.rank(), Arrays.stream(counts).sum());
    long[] result = inPlace ? own : new long[own.length];
    Buffer send = inPlace ? Buffer.IN_PLACE : buffer(own);
    Blocks sent = inPlace ? Blocks.IN_PLACE : Blocks.of(send, counts, starts(counts));
    Blocks received = Blocks.of(buffer(result), counts, starts(counts));
    switch (collective) {
      case ALLTOALL ->
          call(
              () -> comm.alltoall(send, buffer(result)),
              () -> comm.ialltoall(send, buffer(result)));
      case ALLTOALLV ->
          call(() -> comm.alltoallv(sent, received), () -> comm.ialltoallv(sent, received));
      default -> call(() -> comm.alltoallw(sent, received), () -> comm.ialltoallw(sent, received));
    }
    check(
        result,
        IntStream.range(0, comm.size())
            .boxed()
            .flatMapToLong(
                rank ->
                    Arrays.stream(
                        block(
                            of(rank, Arrays.stream(counts(varied, rank)).sum()),
                            counts(varied, rank),
                            comm.rank())))
            .toArray());
  }
}
