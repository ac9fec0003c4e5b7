package org.fujizuka.actors;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.run.EventBatch;

/** The parent of a partition's actors. It and they run on the thread that tells it. */
public final class PartitionActor {
  /** What the thread that owns a partition tells it. */
  public sealed interface Command {}

  /** Take events from another partition. */
  public record Accept(EventBatch batch) implements Command {}

  /** Handle every event of a window. */
  public record Advance(long window) implements Command {}

  /** Take a launch away, and hand over its result. */
  public record Evict(int launch, Consumer<LaunchResult.Part> result) implements Command {}

  /** To a vacant actor: say where you are. */
  public record Locate(CompletableFuture<ActorRef<Command>> reply) implements Command {}

  /** To a vacant actor: drive this partition, if the message finds you on that thread. */
  public record Occupy(Partition partition, Thread owner) implements Command {}

  /** Stop, with all children. */
  public record Stop() implements Command {}

  private PartitionActor() {}

  /** An actor that Cluster Sharding has started, and whose partition comes later. */
  public static Behavior<Command> vacant() {
    return Behaviors.receive(
        (context, command) ->
            switch (command) {
              case Locate locate -> {
                locate.reply().complete(context.getSelf());
                yield Behaviors.same();
              }
              case Occupy occupy when occupy.owner() == Thread.currentThread() -> {
                occupy.partition().signForCommand();
                yield of(occupy.partition());
              }
              case Stop _ -> Behaviors.stopped();
              default -> Behaviors.same();
            });
  }

  public static Behavior<Command> of(Partition partition) {
    return Behaviors.receive((context, command) -> onCommand(partition, context, command));
  }

  private static Behavior<Command> onCommand(
      Partition partition, ActorContext<Command> context, Command command) {
    try {
      partition.signForCommand();
      switch (command) {
        case Locate _, Occupy _ -> {}
        case Accept accept -> partition.timeline().accept(accept.batch());
        case Advance advance -> partition.advance(advance.window(), context);
        case Evict evict -> evict.result().accept(partition.evict(evict.launch(), context));
        case Stop _ -> {
          return Behaviors.stopped();
        }
      }
    } catch (Throwable fault) {
      partition.fail(fault);
    }
    return Behaviors.same();
  }
}
