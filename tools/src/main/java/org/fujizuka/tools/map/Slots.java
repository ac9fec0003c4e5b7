package org.fujizuka.tools.map;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.fujizuka.config.torus.Block;
import org.fujizuka.config.torus.Routes;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.Placement;
import org.fujizuka.jobs.Shape;

/**
 * The seats that a job's ranks can take: the same number at each position of its shape, numbered
 * position by position.
 */
final class Slots {
  private final Shape shape;
  private final int perNode;
  private final int[] nodes;
  private final int[] positionOfNode;
  private final Routes routes;
  private final int[][] beside;

  /** No node gets more ranks than the fullest of {@code nodeOfRank}. */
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
    beside = Arrays.stream(nodes).mapToObj(node -> around(block, node)).toArray(int[][]::new);
  }

  /** The node's own position, and those one step away. */
  private int[] around(Block block, int node) {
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

  int seats() {
    return nodes.length * perNode;
  }

  int position(int seat) {
    return seat / perNode;
  }

  int node(int seat) {
    return nodes[seat / perNode];
  }

  int hops(int node, int other) {
    return routes.hops(node, other);
  }

  /** On the same node or the next. */
  int seatNear(int seat, SplittableRandom random) {
    int[] positions = beside[position(seat)];
    return positions[random.nextInt(positions.length)] * perNode + random.nextInt(perNode);
  }

  int[] seatsOf(int[] nodeOfRank) {
    int[] taken = new int[nodes.length];
    return Arrays.stream(nodeOfRank)
        .map(node -> positionOfNode[node] * perNode + taken[positionOfNode[node]]++)
        .toArray();
  }
}
