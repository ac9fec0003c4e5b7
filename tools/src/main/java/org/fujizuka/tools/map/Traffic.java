package org.fujizuka.tools.map;

import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.runtime.launch.LaunchProfile;

/**
 * Who talks to whom: for each rank its partners, the heaviest first, and the bytes that pass both
 * ways.
 */
final class Traffic {
  /** The search looks at no more of a rank's partners. */
  static final int MOST_PARTNERS = 32;

  /** Nor at those under this part of its heaviest, such as the ones of MPI_Init. */
  private static final double NEGLIGIBLE = 1.0 / 256;

  private final int[][] partners;
  private final double[][] bytes;
  private final int[] weighty;
  private final double totalBytes;

  private Traffic(List<Long2LongOpenHashMap> byRank) {
    partners = new int[byRank.size()][];
    bytes = new double[byRank.size()][];
    weighty = new int[byRank.size()];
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
      weighty[rank] =
          (int)
              Arrays.stream(row)
                  .limit(MOST_PARTNERS)
                  .filter(each -> each >= row[0] * NEGLIGIBLE)
                  .count();
    }
    totalBytes = Arrays.stream(bytes).flatMapToDouble(Arrays::stream).sum();
  }

  static Traffic of(List<LaunchProfile> launches) {
    List<Long2LongOpenHashMap> byRank =
        Stream.generate(() -> new Long2LongOpenHashMap(2))
            .limit(
                launches.stream()
                    .mapToInt(launch -> launch.placement().ranks())
                    .max()
                    .orElseThrow())
            .toList();
    for (LaunchProfile launch : launches) {
      launch.forEachPair(
          (from, to, size) -> {
            if (from != to) {
              byRank.get(from).addTo(to, size);
              byRank.get(to).addTo(from, size);
            }
          });
    }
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

  /** How many of its first partners the search looks at. */
  int weighty(int rank) {
    return weighty[rank];
  }

  double meanHops(Slots berths, int[] seats) {
    double sum = 0;
    for (int rank = 0; rank < partners.length; rank++) {
      int node = berths.node(seats[rank]);
      for (int i = 0; i < partners[rank].length; i++) {
        sum += bytes[rank][i] * berths.hops(node, berths.node(seats[partners[rank][i]]));
      }
    }
    return sum / Math.max(1, totalBytes);
  }

  /** Whether no rank could come nearer to a partner that counts. */
  boolean isTight(Slots berths, int[] seats) {
    int least = berths.perNode() > 1 ? 0 : 1;
    return IntStream.range(0, ranks())
        .allMatch(
            rank ->
                Arrays.stream(partners[rank], 0, weighty[rank])
                    .allMatch(
                        peer ->
                            berths.hops(berths.node(seats[rank]), berths.node(seats[peer]))
                                <= least));
  }
}
