package org.fujizuka.jobs.allocation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.config.torus.Block;
import org.fujizuka.config.torus.Folding;
import org.fujizuka.config.torus.Folding.Closing;
import org.fujizuka.config.torus.Topology;

/** Searches for the smallest block that a shape can be folded into. */
final class BlockFit {
  /** A block, and the axes that carry each of the shape's dimensions. */
  record Fit(Block block, List<int[]> axes, Shape shape) {
    long closings(Closing kind) {
      return IntStream.range(0, axes.size())
          .filter(i -> Folding.closing(block, axes.get(i), shape.length(i)) == kind)
          .count();
    }

    int span() {
      return IntStream.range(0, block.topology().dimensions()).map(block::extent).sum();
    }
  }

  private static final Comparator<Fit> SMALLEST =
      Comparator.<Fit>comparingInt(fit -> fit.block().nodes())
          .thenComparingLong(fit -> fit.closings(Closing.TWO_HOPS));

  private final Topology topology;
  private final int[] granule;

  /** Blocks are multiples of {@code granule} along each axis. */
  BlockFit(Topology topology, int[] granule) {
    this.topology = topology;
    this.granule = granule;
  }

  /** Fits the shape with each dimension on its own logical axis. */
  Optional<Fit> upright(Shape shape) {
    return fit(shape, topology.logicalAxes());
  }

  /** Fits the shape in its best rotation. The upright one wins a tie. */
  Optional<Fit> rotated(Shape shape) {
    int count = shape.dimensions();
    return assignments(count, count)
        .filter(order -> Arrays.stream(order).distinct().count() == count)
        .map(order -> Arrays.stream(order).mapToObj(topology.logicalAxes()::get).toList())
        .flatMap(axes -> fit(shape, axes).stream())
        .min(SMALLEST);
  }

  /**
   * Finds the best assignment of physical axes to the shape's dimensions in which every ring
   * closes.
   */
  Optional<Fit> refolded(Shape shape) {
    return refolded(shape, fit -> fit.closings(Closing.FAR) == 0);
  }

  /** Like {@link #refolded(Shape)}, but the rings need not close. */
  Optional<Fit> refoldedOpen(Shape shape) {
    return refolded(shape, _ -> true);
  }

  private Optional<Fit> refolded(Shape shape, Predicate<Fit> allowed) {
    return assignments(topology.dimensions(), shape.dimensions())
        .map(
            owners ->
                IntStream.range(0, shape.dimensions())
                    .mapToObj(dimension -> owned(owners, dimension))
                    .toList())
        .flatMap(axes -> fit(shape, axes).stream())
        .filter(allowed)
        .min(
            Comparator.<Fit>comparingLong(fit -> fit.closings(Closing.WINDING))
                .thenComparing(SMALLEST)
                .thenComparingInt(Fit::span));
  }

  /** Finds the most cube-like block that holds this many nodes, however many it leaves idle. */
  Optional<Block> compact(int nodes) {
    return smallest(granule, IntStream.range(0, granule.length).toArray(), nodes, true)
        .map(extents -> new Block(topology, extents));
  }

  private static int[] owned(int[] owners, int dimension) {
    return IntStream.range(0, owners.length).filter(axis -> owners[axis] == dimension).toArray();
  }

  /** Every array of a length whose values are below a bound, in lexical order. */
  private static Stream<int[]> assignments(int length, int bound) {
    return IntStream.range(0, Math.powExact(bound, length))
        .mapToObj(
            code ->
                IntStream.range(0, length)
                    .map(i -> code / Math.powExact(bound, length - 1 - i) % bound)
                    .toArray());
  }

  private Optional<Fit> fit(Shape shape, List<int[]> axes) {
    int[] extents = granule;
    for (int dimension = 0; dimension < shape.dimensions(); dimension++) {
      Optional<int[]> grown =
          smallest(extents, axes.get(dimension), shape.length(dimension), false);
      if (grown.isEmpty()) {
        return Optional.empty();
      }
      extents = grown.get();
    }
    return Optional.of(new Fit(new Block(topology, extents), axes, shape));
  }

  /**
   * Grows some axes until they hold {@code length} nodes, minimising either the nodes or the span
   * first.
   */
  private Optional<int[]> smallest(int[] extents, int[] axes, int length, boolean spanFirst) {
    List<int[]> found = new ArrayList<>();
    grow(extents.clone(), axes, axes.length - 1, length, found);
    Comparator<int[]> nodes = Comparator.comparingInt(each -> new Block(topology, each).nodes());
    Comparator<int[]> span = Comparator.comparingInt(each -> Arrays.stream(each).sum());
    return found.stream()
        .min(
            spanFirst
                ? span.thenComparing(nodes)
                : nodes.thenComparing(span).thenComparingInt(this::openSpan));
  }

  /** The span on the axes that are not rings, which real allocations keep short. */
  private int openSpan(int[] extents) {
    return IntStream.range(0, extents.length)
        .filter(axis -> !topology.axis(axis).ring())
        .map(axis -> extents[axis])
        .sum();
  }

  private void grow(int[] extents, int[] axes, int index, int needed, List<int[]> found) {
    if (index < 0) {
      if (needed <= 1) {
        found.add(extents.clone());
      }
      return;
    }
    int axis = axes[index];
    for (int extent = granule[axis];
        extent <= topology.axis(axis).length();
        extent += granule[axis]) {
      extents[axis] = extent;
      grow(extents, axes, index - 1, Math.ceilDiv(needed, extent), found);
      if (extent >= needed) {
        break;
      }
    }
  }
}
