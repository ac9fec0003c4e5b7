package org.fujizuka.mpi.internal.group;

import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Nodes that fill a box: their coordinates are a product of sets, one for each axis. Here a
 * coordinate is an index into its set, and a node is an index into a {@link Footprint}. Immutable.
 */
public final class Box {
  private final int[] shape;
  private final int[] lengths;
  private final int[] strides;
  private final int[] placeOfNode;
  private final int[] nodeOfPlace;

  private Box(int[] shape, int[] placeOfNode) {
    this.shape = shape;
    this.placeOfNode = placeOfNode;
    lengths = Arrays.stream(shape).filter(length -> length > 1).toArray();
    strides = new int[lengths.length];
    Arrays.setAll(strides, axis -> axis == 0 ? 1 : strides[axis - 1] * lengths[axis - 1]);
    nodeOfPlace = new int[placeOfNode.length];
    for (int node = 0; node < placeOfNode.length; node++) {
      nodeOfPlace[placeOfNode[node]] = node;
    }
  }

  /** Returns the box that some nodes fill, if they fill one. */
  static Optional<Box> of(int nodes, IntFunction<int[]> coordinatesOf) {
    List<int[]> all = IntStream.range(0, nodes).mapToObj(coordinatesOf).toList();
    int[] shape = new int[all.getFirst().length];
    int[] places = new int[nodes];
    long product = 1;
    for (int axis = 0; axis < shape.length && product <= nodes; axis++) {
      int along = axis;
      int[] set =
          new IntOpenHashSet(all.stream().mapToInt(each -> each[along]).iterator())
              .intStream()
              .sorted()
              .toArray();
      for (int node = 0; node < nodes; node++) {
        places[node] += (int) product * Arrays.binarySearch(set, all.get(node)[axis]);
      }
      shape[axis] = set.length;
      product *= set.length;
    }
    return product == nodes ? Optional.of(new Box(shape, places)) : Optional.empty();
  }

  /** Arranges any nodes along one axis. */
  static Box line(int nodes) {
    return new Box(new int[] {nodes}, IntStream.range(0, nodes).toArray());
  }

  /** The length of every axis. The other methods leave out the axes of length 1. */
  public int[] shape() {
    return shape.clone();
  }

  public int axes() {
    return lengths.length;
  }

  public int length(int axis) {
    return lengths[axis];
  }

  public IntStream lengths() {
    return Arrays.stream(lengths);
  }

  public int coordinate(int node, int axis) {
    return placeOfNode[node] / strides[axis] % lengths[axis];
  }

  /** The node so many steps along an axis, which wraps. */
  public int moved(int node, int axis, int steps) {
    int from = coordinate(node, axis);
    return nodeOfPlace[
        placeOfNode[node] + (Math.floorMod(from + steps, lengths[axis]) - from) * strides[axis]];
  }
}
