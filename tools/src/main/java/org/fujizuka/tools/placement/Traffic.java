package org.fujizuka.tools.placement;

import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.runtime.result.LaunchProfile;

/**
 * Who talks to whom: for each rank its partners, the heaviest first, and the bytes that pass both
 * ways.
 */
final class Traffic {
  /** The search looks at no more than so many partners of a rank. */
  private static final int MOST_PARTNERS = 32;

  /**
   * It skips partners with under this fraction of the heaviest one's bytes, as those of MPI_Init.
   */
  private static final double NEGLIGIBLE = 1.0 / 256;

  private final int[][] partners;
  private final double[][] bytes;
  private final int[] heavyPartners;
  private final double totalBytes;

  private Traffic(List<Long2LongOpenHashMap> byRank) {
    partners = new int[byRank.size()][];
    bytes = new double[byRank.size()][];
    heavyPartners = new int[byRank.size()];
    for (int rank = 0; rank < partners.length; rank++) {
      Long2LongOpenHashMap own = byRank.get(rank);
      partners[rank] =
          own.keySet()
              .longStream()
              .sorted()
              .boxed()
              .sorted(Comparator.comparingLong(peer -> -own.get((long) peer)))
              .mapToInt(Long::intValue)
              .toArray();
      double[] row =
          Arrays.stream(partners[rank]).mapToDouble(peer -> (double) own.get(peer)).toArray();
      bytes[rank] = row;
      heavyPartners[rank] =
          (int)
              Arrays.stream(row)
                  .limit(MOST_PARTNERS)
                  .filter(each -> each >= row[0] * NEGLIGIBLE)
                  .count();
    }
    totalBytes = Arrays.stream(bytes).flatMapToDouble(Arrays::stream).sum();
  }

  /** The traffic of these launches, which must have been recorded pair by pair. */
  static Traffic of(List<LaunchProfile> launches) {
    return of(
        launches.stream().mapToInt(launch -> launch.placement().ranks()).max().orElseThrow(),
        visitor -> launches.forEach(launch -> launch.forEachPair(visitor)));
  }

  /** {@code pairs} passes the bytes from one rank to another to its visitor, for every pair. */
  static Traffic of(int ranks, Consumer<LaunchProfile.PairVisitor> pairs) {
    List<Long2LongOpenHashMap> byRank =
        Stream.generate(() -> new Long2LongOpenHashMap(2)).limit(ranks).toList();
    pairs.accept(
        (from, to, size) -> {
          if (from != to) {
            byRank.get(from).addTo(to, size);
            byRank.get(to).addTo(from, size);
          }
        });
    return new Traffic(byRank);
  }

  int ranks() {
    return partners.length;
  }

  int[] partners(int rank) {
    return partners[rank];
  }

  double[] bytes(int rank) {
    return bytes[rank];
  }

  /** How many of a rank's first partners the search looks at. */
  int heavyPartners(int rank) {
    return heavyPartners[rank];
  }

  /** The hops that an average byte travels, where a byte that stays on its node counts as 0. */
  double meanHops(Slots slots, int[] slotOfRank) {
    double sum = 0;
    for (int rank = 0; rank < partners.length; rank++) {
      int node = slots.node(slotOfRank[rank]);
      for (int i = 0; i < partners[rank].length; i++) {
        sum += bytes[rank][i] * slots.hops(node, slots.node(slotOfRank[partners[rank][i]]));
      }
    }
    return sum / Math.max(1, totalBytes);
  }

  /** Whether every rank is already as near as it can be to each of its heavy partners. */
  boolean isOptimal(Slots slots, int[] slotOfRank) {
    int least = slots.perNode() > 1 ? 0 : 1;
    return IntStream.range(0, ranks())
        .allMatch(
            rank ->
                Arrays.stream(partners[rank], 0, heavyPartners[rank])
                    .allMatch(
                        peer ->
                            slots.hops(slots.node(slotOfRank[rank]), slots.node(slotOfRank[peer]))
                                <= least));
  }
}
