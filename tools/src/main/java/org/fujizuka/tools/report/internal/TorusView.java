package org.fujizuka.tools.report.internal;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.fujizuka.config.torus.Block;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.allocation.Shape;
import org.fujizuka.runtime.result.LaunchProfile;

/**
 * A launch's nodes in three dimensions, in cubes of {@code edge} nodes a side, X changing fastest.
 *
 * @param own whether the coordinates are the job's. A 1D job is shown in the machine's
 * @param rank the lowest rank in each cube, or -1
 * @param load the load of each cube's busiest link, or -1 if it has none of the job's nodes
 * @param waiting for each cube, the greatest fraction of its time that one of its ranks waited
 */
record TorusView(
    boolean own, int edge, int[] lengths, int[] rank, double[] load, double[] waiting) {
  private static final int MOST_CUBES = 8_192;
  private static final int SHOWN = 3;

  static TorusView of(LaunchProfile launch, Job job, LinkLoads loads, double detail) {
    Shape shape = job.allocation().shape();
    Block block = job.allocation().block();
    boolean own = shape.dimensions() > 1;
    int[] nodes = job.allocation().nodes();
    int[] full = own ? shape.lengths() : block.logicalShape();
    List<int[]> places =
        IntStream.range(0, nodes.length)
            .mapToObj(
                position ->
                    flat(
                        own ? shape.coordinates(position) : unfolded(block, nodes[position]), full))
            .toList();
    int[] extents =
        IntStream.range(0, SHOWN)
            .map(axis -> 1 + places.stream().mapToInt(place -> place[axis]).max().orElseThrow())
            .toArray();
    int edge =
        IntStream.iterate(1, each -> each + 1)
            .filter(each -> cubes(extents, each).count() <= MOST_CUBES * detail)
            .findFirst()
            .orElseThrow();
    Shape cubes = cubes(extents, edge);
    TorusView view =
        new TorusView(
            own,
            edge,
            cubes.lengths(),
            new int[cubes.count()],
            new double[cubes.count()],
            new double[cubes.count()]);
    Arrays.fill(view.rank, -1);
    Arrays.fill(view.load, -1);
    for (int position = 0; position < nodes.length; position++) {
      view.addNode(
          cubes.position(Arrays.stream(places.get(position)).map(each -> each / edge).toArray()),
          nodes[position],
          launch,
          loads);
    }
    return view;
  }

  private void addNode(int cube, int node, LaunchProfile launch, LinkLoads loads) {
    load[cube] = Math.max(load[cube], Numbers.rounded(loads.ofNode(node)));
    for (int index = 0; index < launch.placement().ranksOn(node); index++) {
      int each = launch.placement().rankAt(node, index);
      LaunchProfile.Times times = launch.times().get(each);
      rank[cube] = rank[cube] < 0 ? each : Math.min(rank[cube], each);
      waiting[cube] =
          Math.max(
              waiting[cube],
              times.waiting() == 0 ? 0 : Numbers.rounded(times.waiting() / times.total()));
    }
  }

  private static Shape cubes(int[] extents, int edge) {
    return new Shape(Arrays.stream(extents).map(extent -> Math.ceilDiv(extent, edge)).toArray());
  }

  /** The axes that carry one dimension become one coordinate. */
  private static int[] unfolded(Block block, int node) {
    return block.topology().logicalAxes().stream()
        .mapToInt(
            axes ->
                Arrays.stream(axes)
                    .reduce(
                        0, (sum, axis) -> sum * block.extent(axis) + block.coordinate(node, axis)))
        .toArray();
  }

  /** Folds any dimensions beyond the third into the third. */
  private static int[] flat(int[] coordinates, int[] lengths) {
    int[] three = Arrays.copyOf(coordinates, SHOWN);
    if (coordinates.length > SHOWN) {
      three[2] =
          new Shape(Arrays.copyOfRange(lengths, 2, lengths.length))
              .position(Arrays.copyOfRange(coordinates, 2, coordinates.length));
    }
    return three;
  }
}
