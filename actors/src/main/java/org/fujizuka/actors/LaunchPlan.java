package org.fujizuka.actors;

import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.pekko.actor.typed.Behavior;
import org.fujizuka.config.Network;
import org.fujizuka.config.Routes;
import org.fujizuka.jobs.Booking;
import org.fujizuka.jobs.Placement;
import org.fujizuka.protocol.Message;

/**
 * All that the partitions of one {@code mpiexec} share. Nothing in it changes.
 *
 * @param startPs the job's time when {@code mpiexec} is called
 * @param processes makes what runs in a rank actor
 * @param wrapper is applied to every node's, TNI's and rank's behaviour before it starts
 */
public record LaunchPlan(
    Booking booking,
    Placement placement,
    Routes routes,
    Layout layout,
    long startPs,
    Function<RankContext, RankProcess> processes,
    UnaryOperator<Behavior<Message>> wrapper) {

  /** A node's actors are numbered by slot: the node itself, its TNIs, then its ranks. */
  static final int NODE_SLOT = 0;

  static int tniSlot(int tni) {
    return 1 + tni;
  }

  int rankSlot(int index) {
    return 1 + network().tnis() + index;
  }

  Network network() {
    return booking.machine().network();
  }

  /** Window {@code w} starts at {@code w} times this: one hop, the least time between two nodes. */
  public long windowPs() {
    return network().hopPs();
  }
}
