package org.fujizuka.jobs.queue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fujizuka.config.Machine;
import org.fujizuka.config.site.Site;
import org.fujizuka.config.torus.Block;
import org.fujizuka.config.torus.Topology;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.allocation.Allocation;

/**
 * Finds a job's nodes among those that other jobs leave. Nodes have their numbers in the whole
 * machine.
 */
final class NodeFinder {
  /**
   * Where a job lies.
   *
   * @param nodes the node at each position of its shape
   * @param claimed all that it keeps from other jobs
   */
  record Spot(int[] nodes, BitSet claimed) {}

  private final Block whole;
  private final OptionalLong scatterSeed;

  /** How many free nodes a scattered job is drawn from. */
  private final long scatterPool;

  /**
   * An axis that is no ring. Jobs with no shape start further up it than the others, whose links
   * they would cross.
   */
  private final int rowAxis;

  private int firstLooseRow;

  NodeFinder(List<Job> jobs, OptionalLong scatterSeed) {
    Machine machine = jobs.getFirst().machine();
    Topology topology = machine.topology();
    whole = topology.whole();
    this.scatterSeed = scatterSeed;
    scatterPool =
        machine.site().scatterFactor()
            * jobs.stream()
                .filter(NodeFinder::isLoose)
                .mapToLong(job -> job.allocation().nodes().length)
                .sum();
    rowAxis =
        IntStream.range(0, topology.dimensions())
            .filter(axis -> !topology.axis(axis).ring() && !topology.axis(axis).inUnit())
            .findFirst()
            .orElse(0);
  }

  static boolean isLoose(Job job) {
    return job.allocation().mode() == Site.Mode.NONCONT;
  }

  Optional<Spot> find(Job job, BitSet busy) {
    return isLoose(job)
        ? loose(job.allocation().nodes().length, busy)
        : boxed(job.allocation(), busy);
  }

  /** Keeps later jobs with no shape above the rows that these nodes are in. */
  void keepClearOf(BitSet nodes) {
    firstLooseRow = nodes.stream().map(node -> whole.coordinate(node, rowAxis) + 1).max().orElse(0);
  }

  private Optional<Spot> loose(int count, BitSet busy) {
    List<Integer> free =
        IntStream.concat(
                IntStream.range(0, whole.nodes())
                    .filter(node -> whole.coordinate(node, rowAxis) >= firstLooseRow),
                IntStream.range(0, whole.nodes())
                    .filter(node -> whole.coordinate(node, rowAxis) < firstLooseRow))
            .filter(node -> !busy.get(node))
            .limit(scatterSeed.isPresent() ? scatterPool : count)
            .boxed()
            .collect(Collectors.toCollection(ArrayList::new));
    scatterSeed.ifPresent(seed -> Collections.shuffle(free, new Random(seed)));
    int[] nodes = free.stream().limit(count).mapToInt(node -> node).sorted().toArray();
    return nodes.length < count ? Optional.empty() : Optional.of(new Spot(nodes, setOf(nodes, 0)));
  }

  private Optional<Spot> boxed(Allocation allocation, BitSet busy) {
    Block own = allocation.block();
    int[] nodes =
        Arrays.stream(allocation.nodes())
            .map(node -> whole.nodeAt(own.coordinates(node)))
            .toArray();
    int[] claimed =
        allocation.allocated() == own.nodes()
            ? IntStream.range(0, own.nodes())
                .map(node -> whole.nodeAt(own.coordinates(node)))
                .toArray()
            : nodes;
    return IntStream.range(0, whole.nodes() / whole.topology().unitNodes())
        .map(unit -> unit * whole.topology().unitNodes())
        .filter(
            corner ->
                IntStream.range(0, whole.topology().dimensions())
                    .allMatch(
                        axis ->
                            whole.coordinate(corner, axis) % allocation.granule()[axis] == 0
                                && whole.coordinate(corner, axis) + own.extent(axis)
                                    <= whole.extent(axis)))
        .filter(corner -> Arrays.stream(claimed).noneMatch(node -> busy.get(corner + node)))
        .boxed()
        .findFirst()
        .map(
            corner ->
                new Spot(
                    Arrays.stream(nodes).map(node -> corner + node).toArray(),
                    setOf(claimed, corner)));
  }

  private static BitSet setOf(int[] nodes, int offset) {
    BitSet set = new BitSet();
    Arrays.stream(nodes).forEach(node -> set.set(offset + node));
    return set;
  }
}
