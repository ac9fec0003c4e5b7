package org.fujizuka.mpi.internal.collective;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.data.Packing;

/**
 * One call of a collective on made-up data: each rank's operands as the library would stage them,
 * and the result that MPI prescribes. All data is {@code long}s.
 *
 * @param count the elements of the vector or of a block; in a v form the blocks vary around it
 */
record Example(Collective collective, int size, int root, int count, Elements elements) {
  /** A rank's operands, and the buffer that must hold {@code expected} afterwards. */
  record Role(Operands operands, Buffer result, long[] expected) {}

  static boolean reduces(Collective collective) {
    return switch (collective) {
      case REDUCE, ALLREDUCE, SCAN, EXSCAN, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> true;
      default -> false;
    };
  }

  Role role(int rank) {
    return switch (collective) {
      case BARRIER -> unchecked(Operands.NONE);
      case BCAST -> onVector(rank, values(root, 0, count));
      case REDUCE -> rank == root ? onVector(rank, reduced(size, count)) : uncheckedVector(rank);
      case ALLREDUCE -> onVector(rank, reduced(size, count));
      case SCAN -> onVector(rank, reduced(rank + 1, count));
      case EXSCAN -> rank > 0 ? onVector(rank, reduced(rank, count)) : uncheckedVector(rank);
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> reduceScatter(rank);
      case GATHER, GATHERV -> gather(rank);
      case SCATTER, SCATTERV -> scatter(rank);
      case ALLGATHER, ALLGATHERV -> allgather(rank);
      case ALLTOALL, ALLTOALLV, ALLTOALLW -> alltoall(rank);
    };
  }

  private Role onVector(int rank, long[] expected) {
    Buffer data = Buffer.of(values(rank, 0, count));
    return new Role(Operands.of(data, root), data, expected);
  }

  private Role uncheckedVector(int rank) {
    return unchecked(Operands.of(Buffer.of(values(rank, 0, count)), root));
  }

  private static Role unchecked(Operands operands) {
    return new Role(operands, Buffer.of(new long[0]), new long[0]);
  }

  private Role reduceScatter(int rank) {
    Parts cuts = room(this::ownBlock);
    int total = (int) (cuts.whole().bytes() / Long.BYTES);
    Parts parts = cuts.over(Buffer.of(values(rank, 0, total)));
    int first = (int) (parts.offset(rank) / Long.BYTES);
    long[] expected =
        Arrays.copyOfRange(reduced(size, total), first, first + ownBlock(rank).length);
    return new Role(Operands.of(parts), parts.get(rank), expected);
  }

  private Role gather(int rank) {
    Buffer own = Buffer.of(ownBlock(rank));
    if (rank != root) {
      return unchecked(Operands.of(own, sizesOnly(own), root));
    }
    Parts parts = room(this::ownBlock);
    return new Role(Operands.of(own, parts, root), parts.whole(), joined(this::ownBlock));
  }

  private Role scatter(int rank) {
    Buffer own = Buffer.of(new long[ownBlock(rank).length]);
    Parts parts = rank == root ? filled(this::ownBlock) : sizesOnly(own);
    return new Role(Operands.of(own, parts, root), own, ownBlock(rank));
  }

  private Role allgather(int rank) {
    Parts parts = room(this::ownBlock);
    Packing.copy(Buffer.of(ownBlock(rank)), parts.get(rank));
    return new Role(Operands.of(parts), parts.whole(), joined(this::ownBlock));
  }

  private Role alltoall(int rank) {
    Parts received = room(from -> block(from, rank));
    Operands operands =
        new Operands(Buffer.ofSize(0), filled(to -> block(rank, to)), received, 0, 0);
    return new Role(operands, received.whole(), joined(from -> block(from, rank)));
  }

  /** All that a rank other than the root knows of the root's blocks. */
  private Parts sizesOnly(Buffer own) {
    return Parts.even(Buffer.ofSize(own.bytes() * size), size, 1);
  }

  private Parts filled(IntFunction<long[]> blocks) {
    return Parts.sized(size, rank -> (long) Long.BYTES * blocks.apply(rank).length)
        .over(Buffer.of(joined(blocks)));
  }

  private Parts room(IntFunction<long[]> blocks) {
    return filled(rank -> new long[blocks.apply(rank).length]);
  }

  private long[] joined(IntFunction<long[]> blocks) {
    return IntStream.range(0, size).mapToObj(blocks).flatMapToLong(Arrays::stream).toArray();
  }

  private long[] ownBlock(int rank) {
    return block(rank, 0);
  }

  /** In a v form a block has 0, 1 or 2 times the count. */
  private long[] block(int from, int to) {
    return switch (collective) {
      case GATHERV, SCATTERV, ALLGATHERV, ALLTOALLV, ALLTOALLW, REDUCE_SCATTER ->
          values(from, to, count * ((from + 2 * to + 1) % 3));
      default -> values(from, to, count);
    };
  }

  /** The reduction of the first so many ranks' vectors, in their order. */
  private long[] reduced(int ranks, int length) {
    long[] result = values(0, 0, length);
    for (int rank = 1; rank < ranks; rank++) {
      long[] next = values(rank, 0, length);
      Arrays.setAll(result, at -> elements.combine(result[at], next[at]));
    }
    return result;
  }

  /** Each has an odd factor, so that no composition forgets an operand. */
  private static long[] values(int from, int to, int length) {
    return new SplittableRandom(1000L * from + to)
        .longs(length)
        .map(value -> value | 1L << Integer.SIZE)
        .toArray();
  }
}
