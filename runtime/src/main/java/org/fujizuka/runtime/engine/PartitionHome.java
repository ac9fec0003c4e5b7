package org.fujizuka.runtime.engine;

import org.apache.pekko.actor.typed.ActorRef;
import org.fujizuka.actors.Partition;
import org.fujizuka.actors.PartitionActor;

/** Starts partitions' actors. */
@FunctionalInterface
public interface PartitionHome {
  /** Returns once the actor has started, so that the caller's thread is the next to run it. */
  ActorRef<PartitionActor.Command> spawn(Partition partition, int index);
}
