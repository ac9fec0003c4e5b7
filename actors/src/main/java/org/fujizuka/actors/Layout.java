package org.fujizuka.actors;

import org.fujizuka.config.torus.Block;

/** How a block is cut into partitions: runs of whole units, as even as can be. */
public record Layout(int units, int unitNodes, int partitions) {
  /** At most one partition a unit. */
  public static Layout of(Block block, int partitions) {
    int unitNodes = block.topology().unitNodes();
    int units = block.nodes() / unitNodes;
    return new Layout(units, unitNodes, Math.min(partitions, units));
  }

  int firstNode(int partition) {
    return (int) Math.ceilDiv((long) partition * units, partitions) * unitNodes;
  }

  int partitionOf(int node) {
    return (int) ((long) (node / unitNodes) * partitions / units);
  }
}
