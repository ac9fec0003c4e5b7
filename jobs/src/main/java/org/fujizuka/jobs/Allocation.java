package org.fujizuka.jobs;

import org.fujizuka.config.Block;
import org.fujizuka.config.Site;

/**
 * The nodes that a job gets.
 *
 * @param block the part of the machine that holds the job and its routes
 * @param nodes the block's node at each position of {@code shape}
 * @param allocated the nodes that the job is charged for, idle ones included
 * @param require PJM's {@code NODE NUM (REQUIRE)}
 * @param alloc PJM's {@code NODE NUM (ALLOC)}
 * @param caveat how the real scheduler's choice may differ, or empty
 */
public record Allocation(
    Block block,
    Shape shape,
    Site.Mode mode,
    int[] nodes,
    int allocated,
    String require,
    String alloc,
    String caveat) {}
