package org.fujizuka.actors;

import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.ExtensibleBehavior;
import org.apache.pekko.actor.typed.Signal;
import org.apache.pekko.actor.typed.TypedActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.fujizuka.protocol.Message;

/**
 * The behaviour of a node, a TNI, a gate, a rank or a storage server. Pekko would swallow an
 * exception and return from {@code tell} as if all were well, so each delivery is signed for, and
 * each fault goes to the partition.
 */
abstract class ModelActor extends ExtensibleBehavior<Message> {
  final Partition partition;

  ModelActor(Partition partition) {
    this.partition = partition;
  }

  abstract void onMessage(Message message);

  @Override
  public final Behavior<Message> receive(TypedActorContext<Message> context, Message message) {
    try {
      onMessage(message);
      partition.signForDelivery();
    } catch (Throwable fault) {
      partition.fail(fault);
    }
    return Behaviors.same();
  }

  @Override
  public final Behavior<Message> receiveSignal(TypedActorContext<Message> context, Signal signal) {
    return Behaviors.same();
  }
}
