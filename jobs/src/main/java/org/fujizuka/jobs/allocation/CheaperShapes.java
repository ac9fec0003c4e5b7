package org.fujizuka.jobs.allocation;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.config.site.Site;

/** Looks for a shape close to a job's own that leaves fewer nodes idle. */
public final class CheaperShapes {
  /** A shape for {@code node=}, and the number of nodes that it is charged for. */
  public record Offer(Shape shape, int allocated) {}

  private static final double LEAST_SHARE = 0.9;

  private final Allocator allocator;
  private final Allocation allocation;
  private final Site.Group group;

  public CheaperShapes(Allocator allocator, Allocation allocation, Site.Group group) {
    this.allocator = allocator;
    this.allocation = allocation;
    this.group = group;
  }

  /** Returns the largest shape that costs less and has at least nine tenths of the job's nodes. */
  public Optional<Offer> best() {
    Shape own = allocation.shape();
    if (allocation.mode() != Site.Mode.TORUS || allocation.allocated() == own.count()) {
      return Optional.empty();
    }
    return near(own)
        .filter(
            shape ->
                shape.count() >= LEAST_SHARE * own.count()
                    && shape.count() < allocation.allocated()
                    && group.admits(shape.count()))
        .sorted(Comparator.comparingInt(Shape::count).reversed())
        .flatMap(
            shape ->
                allocator
                    .charge(shape)
                    .filter(nodes -> nodes < allocation.allocated())
                    .map(nodes -> new Offer(shape, nodes))
                    .stream())
        .findFirst();
  }

  private Stream<Shape> near(Shape own) {
    int granule = Arrays.stream(allocation.granule()).reduce(1, (a, b) -> a * b);
    if (own.dimensions() == 1) {
      return IntStream.rangeClosed(1, 8)
          .mapToObj(
              less ->
                  new Shape(
                      new int[] {
                        Math.max(1, (allocation.allocated() / granule - less) * granule)
                      }));
    }
    int reach = own.dimensions() == 2 ? 1 : 4;
    int side = 2 * reach + 1;
    return IntStream.range(0, Math.powExact(side, own.dimensions()))
        .mapToObj(
            code ->
                new Shape(
                    IntStream.range(0, own.dimensions())
                        .map(
                            axis ->
                                Math.max(
                                    1,
                                    own.length(axis)
                                        - reach
                                        + code / Math.powExact(side, axis) % side))
                        .toArray()));
  }
}
