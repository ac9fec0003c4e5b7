package org.fujizuka.actors;

import org.fujizuka.protocol.LaunchResult;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.NodeMessage;
import org.fujizuka.protocol.RankMessage;

/**
 * A node: it starts its ranks, and tells {@code mpiexec} when they have all ended or one has
 * failed.
 */
final class NodeActor extends ModelActor {
  private final int ranks;
  private int exited;

  NodeActor(Partition partition, int ranks) {
    super(partition);
    this.ranks = ranks;
  }

  @Override
  void onMessage(Message message) {
    switch ((NodeMessage) message) {
      case NodeMessage.Launch _ -> onLaunch();
      case NodeMessage.RankExited exit -> onRankExited(exit);
    }
  }

  private void onLaunch() {
    Timeline timeline = partition.timeline();
    for (int index = 0; index < ranks; index++) {
      timeline.post(
          partition.plan().rankSlot(index), timeline.nowPs() + 1, RankMessage.Signal.START);
    }
  }

  private void onRankExited(NodeMessage.RankExited exit) {
    long heardPs = partition.timeline().nowPs() + partition.plan().booking().machine().exitPs();
    if (exit.status() != 0) {
      partition.tally().fail(new LaunchResult.Failure(heardPs, exit));
    } else if (++exited == ranks) {
      partition.tally().finish(ranks, heardPs);
    }
  }
}
