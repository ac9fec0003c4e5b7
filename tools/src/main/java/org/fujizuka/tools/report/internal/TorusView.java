package org.fujizuka.tools.report.internal;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.fujizuka.config.torus.Block;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.allocation.Shape;
import org.fujizuka.runtime.result.LaunchProfile;
import org.jspecify.annotations.Nullable;

/**
 * A launch's nodes in three dimensions, in cubes of {@code edge} nodes a side, X changing fastest.
 *
 * @param own whether the coordinates are the job's. A 1D job is shown in the machine's
 * @param rank the lowest rank in each cube, or -1
 * @param load the load of each cube's busiest link, or -1 if it has none of the job's nodes
 * @param waiting for each cube, the greatest fraction of its time that one of its ranks waited
 * @param node for each cube, the ID of the node that has its busiest link
 * @param busiest null if no link has carried anything
 */
record TorusView(
    boolean own,
    int edge,
    int[] lengths,
    int[] rank,
    double[] load,
    double[] waiting,
    String[] node,
    @Nullable Mark busiest) {
  /** The busiest link that leaves one of the job's nodes, and the cube that it is in. */
  record Mark(int cube, String link, double load) {}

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
    IntUnaryOperator cubeOf =
        position ->
            cubes.position(Arrays.stream(places.get(position)).map(each -> each / edge).toArray());
    Mark busiest =
        loads.busiestOfJob().stream()
            .mapToObj(
                link ->
                    new Mark(
                        cubeOf.applyAsInt(IntArrayList.wrap(nodes).indexOf(loads.nodeOf(link))),
                        loads.name(link),
                        Numbers.rounded(launch.load(link))))
            .findAny()
            .orElse(null);
    TorusView view =
        new TorusView(
            own,
            edge,
            cubes.lengths(),
            new int[cubes.count()],
            new double[cubes.count()],
            new double[cubes.count()],
            new String[cubes.count()],
            busiest);
    Arrays.fill(view.node, "");
    Arrays.fill(view.rank, -1);
    Arrays.fill(view.load, -1);
    for (int position = 0; position < nodes.length; position++) {
      int cube = cubeOf.applyAsInt(position);
      double load = Numbers.rounded(loads.ofNode(nodes[position]));
      if (load > view.load[cube]) {
        view.load[cube] = load;
        view.node[cube] = job.nodeId(nodes[position]);
      }
      view.addRanks(cube, nodes[position], launch);
    }
    return view;
  }

  private void addRanks(int cube, int node, LaunchProfile launch) {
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
