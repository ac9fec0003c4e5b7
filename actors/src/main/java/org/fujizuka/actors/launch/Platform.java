package org.fujizuka.actors.launch;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.pekko.actor.typed.Behavior;
import org.fujizuka.actors.Event;
import org.fujizuka.actors.Layout;
import org.fujizuka.config.Machine;
import org.fujizuka.config.torus.Block;
import org.fujizuka.config.torus.Routes;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.run.Outage;

/**
 * The part of the machine that all launches at one time run on. Nothing in it changes.
 *
 * @param wrapper is applied to every actor's behaviour before it starts
 */
public record Platform(
    Machine machine,
    Block block,
    Routes routes,
    Layout layout,
    List<Outage> outages,
    UnaryOperator<Behavior<Message>> wrapper) {
  /** The most launches that can follow each other while some are always running. */
  public static final int MOST_LAUNCHES = 1 << Event.LAUNCH_BITS;

  /** Window {@code w} starts at {@code w} times this: one hop, the least time between two nodes. */
  public long windowPs() {
    return machine.network().hopPs();
  }
}
