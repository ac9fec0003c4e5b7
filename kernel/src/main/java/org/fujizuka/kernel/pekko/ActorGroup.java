package org.fujizuka.kernel.pekko;

import static java.util.Objects.requireNonNull;

import org.apache.pekko.actor.Actor;
import org.apache.pekko.actor.ActorRefFactory;
import org.apache.pekko.actor.LocalActorRef;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.internal.adapter.ActorAdapter;
import org.apache.pekko.actor.typed.internal.adapter.PropsAdapter;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.jspecify.annotations.Nullable;
import scala.PartialFunction;
import scala.runtime.BoxedUnit;

/**
 * The actors of one partition, which are below the partition's own actor. They can be started,
 * stopped and delivered to only while that parent handles a command. Owned by the partition's
 * thread.
 */
public final class ActorGroup {
  /** A typed actor ignores the classic behaviour that it is passed. */
  private static final PartialFunction<Object, BoxedUnit> NO_CLASSIC_BEHAVIOR =
      PartialFunction.empty();

  /** One recipe serves all actors, since each would keep its own for good. */
  private final Props recipe =
      PropsAdapter.<Object>apply(this::takeStarting, SameThreadDispatcher.props(), true)
          .withMailbox(NoQueue.ID);

  private @Nullable Behavior<?> starting;
  private @Nullable ActorContext<?> parent;
  private long commands;
  private long handled;
  private @Nullable Throwable fault;

  /** The parent calls this at the start of each command. */
  public void beginCommand(ActorContext<?> context) {
    parent = context;
    commands++;
  }

  /** How many commands the parent has begun. */
  public long commands() {
    return commands;
  }

  /**
   * Starts an actor.
   *
   * @param behavior {@code own} itself, or an interceptor around it
   * @param above another actor of the group to be its parent. Pekko's time for a start grows with
   *     the number of siblings
   */
  public <T> Actor start(
      ModelActor<T> own, Behavior<T> behavior, String name, @Nullable Actor above) {
    own.bind(this);
    starting = behavior;
    ActorRefFactory factory =
        above == null ? Adapter.toClassic(requireNonNull(parent)) : above.context();
    return ((LocalActorRef) factory.actorOf(recipe, name)).underlying().actor();
  }

  /** Pekko calls this before {@link #start} returns, as the actors run on the caller's thread. */
  @SuppressWarnings("unchecked") // Each actor is sent only its own type of message.
  private Behavior<Object> takeStarting() {
    Behavior<Object> behavior = (Behavior<Object>) requireNonNull(starting);
    starting = null;
    return behavior;
  }

  public void stop(Actor actor) {
    actor.context().stop(actor.self());
  }

  /**
   * Returns when the actor has handled the message, and throws if it has not. Only an actor's own
   * partition sends it messages, and never while it runs, so the mailbox and the cell that empties
   * it would add cache misses but no safety.
   */
  public void deliver(Actor actor, Object message) {
    long expected = handled + 1;
    ((ActorAdapter<?>) actor).aroundReceive(NO_CLASSIC_BEHAVIOR, message);
    if (handled != expected) {
      throw new IllegalStateException(actor.self().path() + " did not handle " + message);
    }
  }

  /** Reads what Pekko needs for a delivery to an actor, if it is one. The result is arbitrary. */
  public static int prefetch(@Nullable Object actor) {
    return actor instanceof ActorAdapter<?> adapter && adapter.ctx().hasTimer() ? 1 : 0;
  }

  void countHandled() {
    handled++;
  }

  /** Keeps the fault if it is the first. */
  public void fail(Throwable another) {
    if (fault == null) {
      fault = another;
    }
  }

  /**
   * The first exception that an actor or the parent threw, after which the partition is unusable.
   */
  public @Nullable Throwable fault() {
    return fault;
  }
}
