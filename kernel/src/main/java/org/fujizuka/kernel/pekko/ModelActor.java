package org.fujizuka.kernel.pekko;

import static java.util.Objects.requireNonNull;

import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.ExtensibleBehavior;
import org.apache.pekko.actor.typed.Signal;
import org.apache.pekko.actor.typed.TypedActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.jspecify.annotations.Nullable;

/**
 * The behaviour of an actor of the model, which an {@link ActorGroup} starts and delivers to.
 * Several actors of a group may share one, if it keeps their state in arrays. Pekko would drop a
 * message silently, so this reports each one that it has handled to the group.
 */
public abstract class ModelActor<T> extends ExtensibleBehavior<T> {
  /** Set when the actor starts. */
  private @Nullable ActorGroup group;

  protected abstract void onMessage(T message);

  final void bind(ActorGroup owner) {
    group = owner;
  }

  @Override
  public final Behavior<T> receive(TypedActorContext<T> context, T message) {
    onMessage(message);
    requireNonNull(group).countHandled();
    return Behaviors.same();
  }

  @Override
  public final Behavior<T> receiveSignal(TypedActorContext<T> context, Signal signal) {
    return Behaviors.same();
  }
}
