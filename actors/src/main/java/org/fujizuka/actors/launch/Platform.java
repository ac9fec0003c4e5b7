package org.fujizuka.actors.launch;

import java.util.List;
import org.fujizuka.config.Machine;
import org.fujizuka.config.torus.Block;
import org.fujizuka.config.torus.Routes;
import org.fujizuka.kernel.Event;
import org.fujizuka.kernel.Layout;
import org.fujizuka.protocol.run.Outage;

/**
 * The block of the machine on which all launches of a busy period run. Nothing in it changes.
 *
 * @param routes those of a job that has the whole block
 */
public record Platform(
    Machine machine, Block block, Routes routes, Layout layout, List<Outage> outages) {
  /** The most launches that can follow each other while some are always running. */
  public static final int MOST_LAUNCHES = Event.MOST_LAUNCHES;

  /** Gives fewer partitions than asked for if the block has fewer Tofu units. */
  public static Platform of(Machine machine, Block block, List<Outage> outages, int partitions) {
    return new Platform(
        machine, block, new Routes(block), layoutOf(machine, block, partitions), outages);
  }

  /** Nothing passes between two nodes in less than a hop, so a window is one hop long. */
  public static Layout layoutOf(Machine machine, Block block, int partitions) {
    return Layout.of(
        block.nodes(), block.topology().unitNodes(), partitions, machine.network().hopPs());
  }

  /** The node's ID, as PJM prints it. */
  public String nodeId(int node) {
    return machine.packaging().nodeId(block, node);
  }
}
