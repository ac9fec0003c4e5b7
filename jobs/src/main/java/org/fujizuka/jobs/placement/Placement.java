package org.fujizuka.jobs.placement;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.fujizuka.config.hardware.Processor;

/**
 * Which node each rank runs on, and its index among that node's ranks. It changes only when ranks
 * are spawned, while the simulation is halted.
 */
public final class Placement {
  private static final int INDEX_BITS = Integer.numberOfTrailingZeros(Processor.MAX_CORES);

  /** A rank's node and its index there, in one word, since every send reads both. */
  private int[] places = new int[0];

  private final int[] firstOfNode;
  private int[] ranksByNode = new int[0];
  private int mostPerNode;

  public Placement(int blockNodes, int[] nodeOfRank) {
    firstOfNode = new int[blockNodes + 1];
    append(nodeOfRank);
  }

  public int[] nodes() {
    return IntStream.range(0, ranks()).map(this::node).toArray();
  }

  /** How many of a node's ranks come before a rank. */
  public int ranksBefore(int node, int rank) {
    int at = Arrays.binarySearch(ranksByNode, firstOfNode[node], firstOfNode[node + 1], rank);
    return (at < 0 ? -at - 1 : at) - firstOfNode[node];
  }

  /** Adds ranks on these nodes. */
  public void append(int[] more) {
    int[] nodeOfRank = IntStream.concat(Arrays.stream(nodes()), Arrays.stream(more)).toArray();
    int blockNodes = firstOfNode.length - 1;
    places = new int[nodeOfRank.length];
    Arrays.fill(firstOfNode, 0);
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
