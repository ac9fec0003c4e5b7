package org.fujizuka.mpi.internal.collective;

import org.fujizuka.mpi.Buffer;

/**
 * What an algorithm works on.
 *
 * @param data a vector, which the result replaces; or this rank's block of a gather or a scatter
 * @param parts a block for each rank: those that are gathered, scattered or sent
 * @param received the blocks that an all-to-all receives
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

  public Operands inSegments(long bytes) {
    return new Operands(data, parts, received, root, bytes);
  }
}
