package org.fujizuka.config.torus;

import java.util.Arrays;

/**
 * A box of whole units at the machine's origin, which holds a job and all its routes. Its nodes are
 * numbered from 0 with the last axis changing fastest, so a unit's nodes are consecutive.
 */
public final class Block {
  private final Topology topology;
  private final int[] extents;
  private final int[] strides;
  private final int nodes;

  public Block(Topology topology, int[] extents) {
    this.topology = topology;
    this.extents = extents.clone();
    this.strides = new int[extents.length];
    int count = 1;
    for (int axis = extents.length - 1; axis >= 0; axis--) {
      strides[axis] = count;
      count *= extents[axis];
    }
    this.nodes = count;
  }

  public Topology topology() {
    return topology;
  }

  public int nodes() {
    return nodes;
  }

  public int[] extents() {
    return extents.clone();
  }

  public int extent(int axis) {
    return extents[axis];
  }

  public int stride(int axis) {
    return strides[axis];
  }

  /** Whether the block holds a whole ring along this axis, so that its ends are neighbours. */
  public boolean wraps(int axis) {
    Topology.Axis whole = topology.axis(axis);
    return whole.ring() && extents[axis] == whole.length() && extents[axis] > 2;
  }

  public int coordinate(int node, int axis) {
    return node / strides[axis] % extents[axis];
  }

  public int[] coordinates(int node) {
    int[] coordinates = new int[extents.length];
    Arrays.setAll(coordinates, axis -> coordinate(node, axis));
    return coordinates;
  }

  public int nodeAt(int[] coordinates) {
    int node = 0;
    for (int axis = 0; axis < strides.length; axis++) {
      node += coordinates[axis] * strides[axis];
    }
    return node;
  }

  /** The product of the extents along some axes. */
  public int capacity(int[] axes) {
    int capacity = 1;
    for (int axis : axes) {
      capacity *= extents[axis];
    }
    return capacity;
  }

  /** The block's lengths along a job's X, Y and Z. */
  public int[] logicalShape() {
    return topology.logicalAxes().stream().mapToInt(this::capacity).toArray();
  }
}
