package org.fujizuka.mpi.internal.collective;

import java.util.function.BiFunction;
import org.fujizuka.mpi.Buffer;

/**
 * What an algorithm works on. The library has packed the program's data into these buffers, which
 * may be only sizes, and unpacks the result afterwards.
 *
 * <ul>
 *   <li>Barrier: it has no operands.
 *   <li>Broadcast, reduce, allreduce and scan: {@code data} is the vector, and the result replaces
 *       it. A rank that gets no result may leave anything there.
 *   <li>Gather and scatter: {@code data} is this rank's block, and on the root {@code parts} has
 *       all.
 *   <li>Allgather: {@code parts} has this rank's block in its place, and must end with all.
 *   <li>Reduce-scatter: {@code parts} is the vector, and the result replaces this rank's part.
 *   <li>All-to-all: {@code parts} goes out and {@code received} comes in, including the block that
 *       a rank sends to itself.
 * </ul>
 *
 * @param segmentBytes the size of the pieces that a pipeline moves, or 0 to move all at once
 */
public record Operands(Buffer data, Parts parts, Parts received, int root, long segmentBytes) {
  public static final Operands NONE = of(Buffer.ofSize(0), 0);

  public static Operands of(Buffer data, int root) {
    return of(data, Parts.NONE, root);
  }

  public static Operands of(Buffer data, Parts parts, int root) {
    return new Operands(data, parts, Parts.NONE, root, 0);
  }

  public static Operands of(Parts parts) {
    return of(Parts.NONE.whole(), parts, 0);
  }

  /** Copies the block that a rank sends to itself, which is how every all-to-all starts. */
  public void copyOwnBlock(Team team) {
    team.copy(parts.get(team.rank()), received.get(team.rank()));
  }

  /** A step for each other rank in order, with its block, unless that is empty. */
  public Pipeline forOthersBlocks(Team team, BiFunction<Buffer, Integer, Pipeline> step) {
    return Pipeline.repeat(
        0,
        team.size(),
        rank -> {
          Buffer block = parts.get(rank);
          return rank == team.rank() || block.bytes() == 0
              ? Pipeline.ended()
              : step.apply(block, rank);
        });
  }

  public Operands inSegments(long bytes) {
    return new Operands(data, parts, received, root, bytes);
  }
}
