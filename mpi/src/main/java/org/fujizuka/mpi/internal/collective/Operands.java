package org.fujizuka.mpi.internal.collective;

import org.fujizuka.mpi.Buffer;

/**
 * What an algorithm works on.
 *
 * @param data a vector, which the result replaces; or this rank's block of a gather or a scatter
 * @param parts a block for each rank: those that are gathered, scattered or sent
 * @param received the blocks that an all-to-all receives
 * @param segmentBytes the pieces that a pipeline moves, or 0 for all at once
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

  public Operands inSegments(long bytes) {
    return new Operands(data, parts, received, root, bytes);
  }
}
