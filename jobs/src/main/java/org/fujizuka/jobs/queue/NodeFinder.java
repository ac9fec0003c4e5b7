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

/** Finds free nodes for a job among other jobs. Nodes are numbered in the whole machine. */
final class NodeFinder {
  /**
   * Where a job lies.
   *
   * @param nodes the node at each position of its shape
   * @param claimed all nodes that other jobs cannot have, idle ones included
   */
  record Location(int[] nodes, BitSet claimed) {}

  private final Block whole;
  private final OptionalLong scatterSeed;

  /** How many free nodes a scattered job is drawn from. */
  private final long scatterPool;

  /**
   * An axis that is not a ring. Noncont jobs start further up it than torus and mesh jobs, so that
   * their routes do not cross those jobs' links.
   */
  private final int rowAxis;

  private int firstNoncontRow;

  NodeFinder(List<Job> jobs, OptionalLong scatterSeed) {
    Machine machine = jobs.getFirst().machine();
    Topology topology = machine.topology();
    whole = topology.whole();
    this.scatterSeed = scatterSeed;
    scatterPool =
        machine.site().scatterFactor()
            * jobs.stream()
                .filter(NodeFinder::isNoncont)
                .mapToLong(job -> job.allocation().nodes().length)
                .sum();
    rowAxis =
        IntStream.range(0, topology.dimensions())
            .filter(axis -> !topology.axis(axis).ring() && !topology.axis(axis).inUnit())
            .findFirst()
            .orElse(0);
  }

  static boolean isNoncont(Job job) {
    return job.allocation().mode() == Site.Mode.NONCONT;
  }

  Optional<Location> find(Job job, BitSet busy) {
    return isNoncont(job)
        ? findNoncont(job.allocation().nodes().length, busy)
        : findBox(job.allocation(), busy);
  }

  /** Makes later noncont jobs prefer the rows above these nodes. */
  void keepClearOf(BitSet nodes) {
    firstNoncontRow =
        nodes.stream().map(node -> whole.coordinate(node, rowAxis) + 1).max().orElse(0);
  }

  private Optional<Location> findNoncont(int count, BitSet busy) {
    List<Integer> free =
        IntStream.concat(
                IntStream.range(0, whole.nodes())
                    .filter(node -> whole.coordinate(node, rowAxis) >= firstNoncontRow),
                IntStream.range(0, whole.nodes())
                    .filter(node -> whole.coordinate(node, rowAxis) < firstNoncontRow))
            .filter(node -> !busy.get(node))
            .limit(scatterSeed.isPresent() ? scatterPool : count)
            .boxed()
            .collect(Collectors.toCollection(ArrayList::new));
    scatterSeed.ifPresent(seed -> Collections.shuffle(free, new Random(seed)));
    int[] nodes = free.stream().limit(count).mapToInt(node -> node).sorted().toArray();
    return nodes.length < count
        ? Optional.empty()
        : Optional.of(new Location(nodes, setOf(nodes, 0)));
  }

  private Optional<Location> findBox(Allocation allocation, BitSet busy) {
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
                new Location(
                    Arrays.stream(nodes).map(node -> corner + node).toArray(),
                    setOf(claimed, corner)));
  }

  private static BitSet setOf(int[] nodes, int offset) {
    BitSet set = new BitSet();
    Arrays.stream(nodes).forEach(node -> set.set(offset + node));
    return set;
  }
}
