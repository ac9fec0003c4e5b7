package org.fujizuka.cluster.submitter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.fujizuka.config.torus.Block;
import org.fujizuka.kernel.Layout;
import org.fujizuka.kernel.window.PartitionRange;
import org.fujizuka.runtime.hosts.Parallelism;

/**
 * A block cut across its first axis into a slab for each worker, and those into partitions. While a
 * slab is at least one plane thick, it adjoins only two others.
 *
 * @param firstNodes each partition's first node, and then the number of nodes
 * @param ranges the partitions of each worker; the last workers get none if there are too few units
 */
record Slabs(int[] firstNodes, List<PartitionRange> ranges) {
  /** {@code shares} and {@code cores} are the workers', and {@code ranks} the busy ones of all. */
  static Slabs of(Block block, double[] shares, int[] cores, int ranks, Parallelism parallelism) {
    int unitNodes = block.topology().unitNodes();
    boolean given = parallelism.partitions() > 0;
    int[] cuts =
        Layout.evenCuts(block.nodes(), unitNodes, given ? parallelism.partitions() : block.nodes());
    int pieces = cuts.length - 1;
    int workers = Math.min(shares.length, pieces);
    double total = Arrays.stream(shares, 0, workers).sum();
    List<Integer> firstNodes = new ArrayList<>();
    List<PartitionRange> ranges = new ArrayList<>();
    double before = 0;
    for (int worker = 0, first = 0; worker < workers; worker++) {
      before += shares[worker];
      int end =
          Math.clamp(
              Math.round(before / total * pieces), first + 1, pieces - (workers - 1 - worker));
      int ownRanks = (int) ((long) ranks * (end - first) / pieces);
      int threads = parallelism.threadsFor(ownRanks, cores[worker]);
      int firstPartition = firstNodes.size();
      (given
              ? Arrays.stream(cuts, first, end)
              : partitionsOf(
                  block,
                  cuts[first],
                  cuts[end],
                  threads,
                  workers > 1 && ownRanks >= Parallelism.LEAST_BUSY_RANKS))
          .forEach(firstNodes::add);
      ranges.add(new PartitionRange(firstPartition, firstNodes.size(), threads));
      first = end;
    }
    firstNodes.add(block.nodes());
    return new Slabs(firstNodes.stream().mapToInt(node -> node).toArray(), List.copyOf(ranges));
  }

  /**
   * The first nodes of a slab's partitions. To overlap, each thread gets a part of each of the two
   * faces, and a part of the inside, which need not wait for the neighbours.
   */
  private static IntStream partitionsOf(
      Block block, int first, int end, int threads, boolean overlaps) {
    int unitNodes = block.topology().unitNodes();
    int plane =
        IntStream.range(0, block.extents().length)
            .filter(axis -> block.extent(axis) > 1)
            .map(block::stride)
            .reduce(unitNodes, Math::max);
    int[] zones =
        overlaps && end - first >= 3 * plane
            ? new int[] {first, first + plane, end - plane, end}
            : new int[] {first, end};
    return IntStream.range(0, zones.length - 1)
        .flatMap(
            zone -> {
              int[] cuts = Layout.evenCuts(zones[zone + 1] - zones[zone], unitNodes, threads);
              return Arrays.stream(cuts, 0, cuts.length - 1).map(node -> zones[zone] + node);
            });
  }

  /** The part of the nodes that a worker has. */
  double shareOf(int worker) {
    return worker >= ranges.size()
        ? 0
        : (firstNodes[ranges.get(worker).end()] - firstNodes[ranges.get(worker).first()])
            / (double) firstNodes[firstNodes.length - 1];
  }
}
