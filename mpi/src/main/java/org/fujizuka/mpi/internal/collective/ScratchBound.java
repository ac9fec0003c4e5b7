package org.fujizuka.mpi.internal.collective;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The most scratch space that an algorithm takes on one rank, apart from that of the collectives
 * which it nests. The node's memory is charged with what the body really asks its {@link Team} for.
 * A test holds the body to this bound, and the reference page prints it.
 *
 * @param wholes copies of the whole data: the vector, or the blocks of all ranks
 * @param shares copies of the largest share that one rank has of that
 * @param segments copies of one segment of a pipeline
 * @param bytesPerRank bytes for each rank of the call
 */
public record ScratchBound(int wholes, int shares, int segments, int bytesPerRank) {
  public static final ScratchBound NONE = new ScratchBound(0, 0, 0, 0);

  /** One copy of the whole data. */
  public static final ScratchBound DATA = ofWholes(1);

  /** The address of a buffer on each rank. */
  public static final ScratchBound ADDRESSES = new ScratchBound(0, 0, 0, Long.BYTES);

  public static ScratchBound ofWholes(int wholes) {
    return new ScratchBound(wholes, 0, 0, 0);
  }

  public ScratchBound plusShares(int more) {
    return new ScratchBound(wholes, shares + more, segments, bytesPerRank);
  }

  public ScratchBound plusSegments(int more) {
    return new ScratchBound(wholes, shares, segments + more, bytesPerRank);
  }

  /** Such as {@code 1 x data + 2 x segment}, or nothing for none. */
  public String describe() {
    return Stream.of(
            term(wholes, "data"),
            term(shares, "share"),
            term(segments, "segment"),
            term(bytesPerRank, "ranks"))
        .filter(term -> !term.isEmpty())
        .collect(Collectors.joining(" + "));
  }

  private static String term(int count, String unit) {
    return count == 0 ? "" : count + " x " + unit;
  }
}
