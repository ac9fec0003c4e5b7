package org.fujizuka.tools.placement;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.jobs.allocation.Shape;

/**
 * A grid that the ranks' heavy traffic forms, whatever their numbers: a product of lines and rings.
 *
 * <p>Two edges run along the same axis if they are opposite sides of a square, or if they meet and
 * span none (Imrich and Peterin, 2007).
 *
 * @param coordinates for each axis, that of each rank
 */
record TrafficGrid(int[] lengths, int[][] coordinates) {
  /**
   * Two ranks are joined by an edge if they exchange this fraction of the heaviest pair's bytes.
   * Several fractions are tried, since a halo's faces differ in size and its corners must drop out.
   */
  private static final double[] THRESHOLDS = {0.6, 0.3, 0.1, 0.02};

  private static final int MOST_EDGES_OF_A_RANK = 12;

  /** A union-find structure, in which each set is known by one of its members. */
  private static final class DisjointSets {
    private final int[] parents;

    DisjointSets(int size) {
      parents = IntStream.range(0, size).toArray();
    }

    int of(int member) {
      int at = member;
      while (parents[at] != at) {
        parents[at] = parents[parents[at]];
        at = parents[at];
      }
      return at;
    }

    void join(int one, int other) {
      parents[of(one)] = of(other);
    }
  }

  /** The grids that the traffic forms: at most one for each threshold that gives other edges. */
  static Stream<TrafficGrid> find(Traffic traffic) {
    double heaviest =
        IntStream.range(0, traffic.ranks())
            .mapToDouble(rank -> Arrays.stream(traffic.bytes(rank)).findFirst().orElse(0))
            .max()
            .orElse(0);
    Set<Long> sizes = new HashSet<>();
    return Arrays.stream(THRESHOLDS)
        .mapToObj(
            part ->
                IntStream.range(0, traffic.ranks())
                    .mapToObj(
                        rank ->
                            Arrays.copyOf(
                                traffic.partners(rank),
                                (int)
                                    Arrays.stream(traffic.bytes(rank))
                                        .filter(each -> each >= part * heaviest)
                                        .count()))
                    .toArray(int[][]::new))
        .filter(
            edges ->
                Arrays.stream(edges)
                    .allMatch(own -> own.length > 0 && own.length <= MOST_EDGES_OF_A_RANK))
        .filter(edges -> sizes.add(Arrays.stream(edges).mapToLong(own -> own.length).sum()))
        .flatMap(edges -> of(edges).stream());
  }

  private static Optional<TrafficGrid> of(int[][] edges) {
    DisjointSets axes = axesOf(edges);
    int[] found =
        IntStream.range(0, edges[0].length).map(i -> axes.of(edge(0, i))).distinct().toArray();
    int[][] coordinates =
        Arrays.stream(found)
            .mapToObj(axis -> along(edges, edge -> axes.of(edge) == axes.of(axis)))
            .toArray(int[][]::new);
    int[] lengths =
        Arrays.stream(coordinates)
            .mapToInt(each -> Arrays.stream(each).max().orElse(-1) + 1)
            .toArray();
    if (Arrays.stream(lengths).asDoubleStream().reduce(1, (product, each) -> product * each)
        != edges.length) {
      return Optional.empty();
    }
    Shape shape = new Shape(lengths);
    long places =
        IntStream.range(0, edges.length)
            .map(
                rank ->
                    shape.position(
                        Arrays.stream(coordinates).mapToInt(each -> each[rank]).toArray()))
            .distinct()
            .count();
    return Optional.of(new TrafficGrid(lengths, coordinates)).filter(_ -> places == edges.length);
  }

  /** Numbers the edges. An edge has two numbers, one from each of its ends. */
  private static int edge(int rank, int index) {
    return rank * MOST_EDGES_OF_A_RANK + index;
  }

  private static int indexOf(int[] neighbours, int rank) {
    int index = neighbours.length - 1;
    while (index >= 0 && neighbours[index] != rank) {
      index--;
    }
    return index;
  }

  private static DisjointSets axesOf(int[][] edges) {
    DisjointSets axes = new DisjointSets(edge(edges.length, 0));
    for (int rank = 0; rank < edges.length; rank++) {
      for (int i = 0; i < edges[rank].length; i++) {
        int one = edges[rank][i];
        axes.join(edge(rank, i), edge(one, indexOf(edges[one], rank)));
        for (int j = 0; j < i; j++) {
          int other = edges[rank][j];
          int corner = corner(edges, rank, one, other);
          axes.join(
              edge(rank, i),
              corner < 0 ? edge(rank, j) : edge(other, indexOf(edges[other], corner)));
          axes.join(
              edge(rank, j), corner < 0 ? edge(rank, i) : edge(one, indexOf(edges[one], corner)));
        }
      }
    }
    return axes;
  }

  /** The fourth corner of a square with no diagonal, or -1. */
  private static int corner(int[][] edges, int rank, int one, int other) {
    if (indexOf(edges[one], other) < 0) {
      for (int far : edges[one]) {
        if (far != rank && indexOf(edges[other], far) >= 0 && indexOf(edges[rank], far) < 0) {
          return far;
        }
      }
    }
    return -1;
  }

  /**
   * Each rank's coordinate on one axis; empty if the axis is no line or ring. Ranks that the other
   * axes' edges connect form a layer, and share their coordinate.
   */
  private static int[] along(int[][] edges, IntPredicate onAxis) {
    DisjointSets layers = new DisjointSets(edges.length);
    for (int rank = 0; rank < edges.length; rank++) {
      for (int i = 0; i < edges[rank].length; i++) {
        layers.join(rank, onAxis.test(edge(rank, i)) ? rank : edges[rank][i]);
      }
    }
    IntFunction<IntStream> steps =
        rank ->
            IntStream.range(0, edges[rank].length)
                .filter(i -> onAxis.test(edge(rank, i)))
                .map(i -> edges[rank][i]);
    int[] coordinateOfLayer = new int[edges.length];
    Arrays.fill(coordinateOfLayer, -1);
    int at =
        IntStream.range(0, edges.length)
            .filter(rank -> steps.apply(rank).count() == 1)
            .findFirst()
            .orElse(0);
    for (int coordinate = 0; at >= 0; coordinate++) {
      coordinateOfLayer[layers.of(at)] = coordinate;
      at =
          steps
              .apply(at)
              .filter(next -> coordinateOfLayer[layers.of(next)] < 0)
              .findFirst()
              .orElse(-1);
    }
    int[] coordinates =
        IntStream.range(0, edges.length).map(rank -> coordinateOfLayer[layers.of(rank)]).toArray();
    return Arrays.stream(coordinates).anyMatch(each -> each < 0) ? new int[0] : coordinates;
  }
}
