package org.fujizuka.tools.placement;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.fujizuka.config.torus.Block;
import org.fujizuka.config.torus.Routes;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.allocation.Shape;
import org.fujizuka.jobs.placement.Placement;

/**
 * The slots that a job's ranks can take. Each position of the job's shape has the same number of
 * them, and they are numbered position by position.
 */
final class Slots {
  private final Shape shape;
  private final int perNode;
  private final int[] nodes;
  private final int[] positionOfNode;
  private final Routes routes;
  private final int[][] nearPositions;

  /** Every node gets as many slots as the fullest node of {@code nodeOfRank} has ranks. */
  Slots(Job job, int[] nodeOfRank) {
    Block block = job.allocation().block();
    shape = job.rankMap().shape();
    nodes = job.rankMap().nodesByPosition();
    perNode = new Placement(block.nodes(), nodeOfRank).mostPerNode();
    routes = new Routes(block, job.allocation().routed());
    positionOfNode = new int[block.nodes()];
    Arrays.fill(positionOfNode, -1);
    for (int position = 0; position < nodes.length; position++) {
      positionOfNode[nodes[position]] = position;
    }
    nearPositions =
        Arrays.stream(nodes).mapToObj(node -> positionsNear(block, node)).toArray(int[][]::new);
  }

  /** The node's own position, and the positions of the nodes one hop away. */
  private int[] positionsNear(Block block, int node) {
    return IntStream.range(0, block.topology().dimensions())
        .flatMap(
            axis ->
                IntStream.of(-1, 0, 1)
                    .map(
                        step ->
                            node
                                + (Math.floorMod(
                                            block.coordinate(node, axis) + step, block.extent(axis))
                                        - block.coordinate(node, axis))
                                    * block.stride(axis)))
        .distinct()
        .filter(other -> positionOfNode[other] >= 0 && routes.hops(node, other) <= 1)
        .map(other -> positionOfNode[other])
        .toArray();
  }

  Shape shape() {
    return shape;
  }

  int perNode() {
    return perNode;
  }

  int count() {
    return nodes.length * perNode;
  }

  int position(int slot) {
    return slot / perNode;
  }

  int node(int slot) {
    return nodes[slot / perNode];
  }

  int hops(int node, int other) {
    return routes.hops(node, other);
  }

  /** A random slot on the same node or on a neighbouring one. */
  int slotNear(int slot, SplittableRandom random) {
    int[] positions = nearPositions[position(slot)];
    return positions[random.nextInt(positions.length)] * perNode + random.nextInt(perNode);
  }

  /** The slot of each rank, if the ranks of a node fill its slots in order. */
  int[] slotsOf(int[] nodeOfRank) {
    int[] taken = new int[nodes.length];
    return Arrays.stream(nodeOfRank)
        .map(node -> positionOfNode[node] * perNode + taken[positionOfNode[node]]++)
        .toArray();
  }
}
