package org.fujizuka.actors;

import static java.util.Objects.requireNonNull;

import org.apache.pekko.actor.ActorCell;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.ExtensibleBehavior;
import org.apache.pekko.actor.typed.Signal;
import org.apache.pekko.actor.typed.TypedActorContext;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.fujizuka.protocol.Message;
import org.jspecify.annotations.Nullable;

/**
 * The behaviour of a node, a TNI, a gate, a rank or a storage server. Pekko would swallow an
 * exception and return from {@code tell} as if all were well, so each delivery is signed for, and
 * each fault goes to the partition.
 */
abstract class ModelActor extends ExtensibleBehavior<Message> {
  final Partition partition;
  private @Nullable ActorCell cell;

  ModelActor(Partition partition) {
    this.partition = partition;
  }

  abstract void onMessage(Message message);

  final void start(ActorRef<Message> spawned) {
    cell = SameThreadDispatcher.cellOf(spawned);
  }

  final ActorCell cell() {
    return requireNonNull(cell);
  }

  final ActorRef<Message> self() {
    return Adapter.toTyped(cell().self());
  }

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
