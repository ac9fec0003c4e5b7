package org.fujizuka.runtime.job;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.allocation.Allocation;
import org.fujizuka.protocol.run.Outage;

/**
 * A node that goes down.
 *
 * @param node its number; the first job's nodes count from 0, and the idle ones of its block follow
 */
public record NodeFailure(int node, double seconds) {
  public NodeFailure {
    if (node < 0 || !(seconds >= 0)) {
      throw new IllegalArgumentException(
          "a failing node and its time are 0 or more, not " + node + " and " + seconds);
    }
  }

  Outage in(Allocation allocation) {
    Set<Integer> nodes = new LinkedHashSet<>();
    IntStream.concat(
            Arrays.stream(allocation.nodes()), IntStream.range(0, allocation.block().nodes()))
        .forEach(nodes::add);
    if (node >= nodes.size()) {
      throw new BadInput(
          "node "
              + node
              + " cannot fail, since the job's nodes are 0 to "
              + (allocation.nodes().length - 1)
              + " and those beside it end at "
              + (nodes.size() - 1)
              + ". Name one of those.");
    }
    return new Outage(List.copyOf(nodes).get(node), Picos.ofSeconds(seconds));
  }
}
