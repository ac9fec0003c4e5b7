package org.fujizuka.actors;

import org.fujizuka.actors.launch.Platform;
import org.fujizuka.config.torus.Routes;
import org.fujizuka.protocol.TniMessage.Put;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.run.Outage;

/**
 * Leads a route round the nodes that are down: first to another node of the sender's unit, as Tofu
 * does.
 */
final class Detours {
  private final Platform ground;
  private final Timeline timeline;

  Detours(Platform ground, Timeline timeline) {
    this.ground = ground;
    this.timeline = timeline;
  }

  /** What the node being handled sends, by a way that is whole. If there is none, its job ends. */
  Put around(Put put) {
    int from = timeline.node();
    int blocker = blocker(from, put.via() == Put.DIRECTLY ? from : put.via(), put.node());
    if (blocker < 0) {
      return put;
    }
    int unitNodes = ground.layout().unitNodes();
    for (int via = from - from % unitNodes; via < from - from % unitNodes + unitNodes; via++) {
      if (blocker(from, via, put.node()) < 0) {
        return new Put(
            put.node(),
            put.tni(),
            put.rankIndex(),
            via == from ? Put.DIRECTLY : via,
            put.bytes(),
            put.body());
      }
    }
    timeline
        .tenant()
        .tally
        .fail(
            new LaunchResult.Failure(
                timeline.nowPs() + ground.machine().exitPs(),
                from,
                1,
                LaunchResult.Cause.NODE,
                "no route from node "
                    + id(from)
                    + " to node "
                    + id(put.node())
                    + " avoids node "
                    + id(blocker)
                    + ", which is down (PJM CODE 20)."));
    return put;
  }

  private String id(int node) {
    return ground.machine().packaging().nodeId(ground.block(), node);
  }

  /** The first node on the way that is down, or -1. */
  private int blocker(int from, int via, int to) {
    int first = blocker(from, via);
    return first >= 0 ? first : blocker(via, to);
  }

  private int blocker(int from, int to) {
    Routes routes = timeline.tenant().routes;
    for (int node = from; node != to; ) {
      node = Routes.next(node, routes.step(node, routes.address(to)));
      for (Outage outage : ground.outages()) {
        if (outage.node() == node && outage.fromPs() <= timeline.nowPs()) {
          return node;
        }
      }
    }
    return -1;
  }
}
