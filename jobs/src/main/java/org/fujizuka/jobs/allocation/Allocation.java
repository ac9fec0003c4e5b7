package org.fujizuka.jobs.allocation;

import java.util.stream.IntStream;
import org.fujizuka.config.site.Site;
import org.fujizuka.config.torus.Block;

/**
 * The nodes that a job gets.
 *
 * @param block the part of the machine that holds the job and its routes
 * @param routed the size of the box that its routes stay in
 * @param granule that box starts at a multiple of this on each axis
 * @param nodes the block's node at each position of {@code shape}
 * @param allocated the nodes that the job is charged for, idle ones included
 * @param require PJM's {@code NODE NUM (REQUIRE)}
 * @param alloc PJM's {@code NODE NUM (ALLOC)}
 * @param caveat how the real scheduler's choice may differ, or empty
 */
public record Allocation(
    Block block,
    Block routed,
    int[] granule,
    Shape shape,
    Site.Mode mode,
    int[] nodes,
    int allocated,
    String require,
    String alloc,
    String caveat) {
  /** Whether a shape's dimensions lie on other axes than as written. */
  public boolean isRotated() {
    int[] lengths = routed.logicalShape();
    return mode == Site.Mode.TORUS
        && shape.dimensions() == lengths.length
        && IntStream.range(0, lengths.length).anyMatch(axis -> shape.length(axis) > lengths[axis]);
  }

  /** Returns this allocation on other nodes, in a block that it shares with other jobs. */
  public Allocation movedTo(Block shared, int[] others) {
    return new Allocation(
        shared,
        mode == Site.Mode.NONCONT ? shared : routed,
        granule,
        shape,
        mode,
        others,
        allocated,
        require,
        alloc,
        mode == Site.Mode.NONCONT ? "among other jobs" : caveat);
  }
}
