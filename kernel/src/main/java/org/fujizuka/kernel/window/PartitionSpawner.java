package org.fujizuka.kernel.window;

import org.apache.pekko.actor.typed.ActorRef;
import org.fujizuka.kernel.Partition;

/** Starts the actor of each partition. */
@FunctionalInterface
public interface PartitionSpawner {
  /** Returns once the actor has started, so that the caller's thread is the next to run it. */
  ActorRef<PartitionActor.Command> spawn(Partition<?> partition, int index);
}
