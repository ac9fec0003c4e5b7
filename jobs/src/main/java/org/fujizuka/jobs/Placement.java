package org.fujizuka.jobs;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.fujizuka.config.Processor;

/** Which node each rank runs on, and its index among that node's ranks. Immutable. */
public final class Placement {
  private static final int INDEX_BITS = Integer.numberOfTrailingZeros(Processor.MAX_CORES);

  /** A rank's node and its index there, in one word, since every send reads both. */
  private final int[] places;

  private final int[] firstOfNode;
  private final int[] ranksByNode;
  private final int mostPerNode;

  public Placement(int blockNodes, int[] nodeOfRank) {
    places = new int[nodeOfRank.length];
    firstOfNode = new int[blockNodes + 1];
    for (int rank = 0; rank < places.length; rank++) {
      places[rank] = nodeOfRank[rank] << INDEX_BITS | firstOfNode[nodeOfRank[rank] + 1]++;
    }
    mostPerNode = Arrays.stream(firstOfNode).max().orElse(0);
    for (int node = 0; node < blockNodes; node++) {
      firstOfNode[node + 1] += firstOfNode[node];
    }
    ranksByNode = new int[places.length];
    for (int rank = 0; rank < places.length; rank++) {
      ranksByNode[firstOfNode[node(rank)] + indexOnNode(rank)] = rank;
    }
  }

  public int ranks() {
    return places.length;
  }

  public int node(int rank) {
    return places[rank] >>> INDEX_BITS;
  }

  public int indexOnNode(int rank) {
    return places[rank] & ((1 << INDEX_BITS) - 1);
  }

  public int ranksOn(int node) {
    return firstOfNode[node + 1] - firstOfNode[node];
  }

  public int rankAt(int node, int index) {
    return ranksByNode[firstOfNode[node] + index];
  }

  public int mostPerNode() {
    return mostPerNode;
  }

  /** The nodes that have a rank, in the order of their lowest ranks. */
  public IntStream usedNodes() {
    return IntStream.range(0, ranks()).filter(rank -> indexOnNode(rank) == 0).map(this::node);
  }
}
