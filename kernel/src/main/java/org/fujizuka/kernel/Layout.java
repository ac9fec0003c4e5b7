package org.fujizuka.kernel;

/**
 * How a simulation is cut up: its nodes into partitions, and its time into windows. A partition is
 * a run of whole units, and the runs are as even as can be.
 *
 * @param unitNodes how many consecutive nodes form a unit, which no partition splits
 * @param windowPs the least time in which one node can affect another
 */
public record Layout(int units, int unitNodes, int partitions, long windowPs) {
  /** Gives fewer partitions than asked for if there are fewer units. */
  public static Layout of(int nodes, int unitNodes, int partitions, long windowPs) {
    int units = nodes / unitNodes;
    return new Layout(units, unitNodes, Math.min(partitions, units), windowPs);
  }

  int firstNode(int partition) {
    return (int) Math.ceilDiv((long) partition * units, partitions) * unitNodes;
  }

  int partitionOf(int node) {
    return (int) ((long) (node / unitNodes) * partitions / units);
  }
}
