package org.fujizuka.kernel.window;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.fujizuka.kernel.EventBatch;
import org.fujizuka.kernel.Partition;

/** The parent of a partition's actors. It and they run on the thread that sends it a command. */
public final class PartitionActor {
  private static final long RETRY_NANOS = 100_000;

  /** What the thread that owns a partition tells its actor. */
  public sealed interface Command {}

  /** Asks a vacant actor for its own reference. */
  public record Locate(CompletableFuture<ActorRef<Command>> reply) implements Command {}

  /** Stops the actor and all its children. */
  public record Stop() implements Command {}

  /** Gives a vacant actor its partition. It is ignored unless it is handled on that thread. */
  record Occupy(Partition<?> partition, Thread owner) implements Command {}

  /** Queues events from another partition. */
  record Accept(EventBatch batch) implements Command {}

  /** Handles every event of a window. */
  record Advance(long window) implements Command {}

  /** Between windows, runs an action that may deliver to the model's actors, or stop them. */
  record Run(Runnable action) implements Command {}

  private PartitionActor() {}

  /** The behaviour of an actor that is started before its partition, as Cluster Sharding does. */
  public static Behavior<Command> vacant() {
    return Behaviors.receive(
        (context, command) ->
            switch (command) {
              case Locate locate -> {
                locate.reply().complete(context.getSelf());
                yield Behaviors.same();
              }
              case Occupy occupy when occupy.owner() == Thread.currentThread() -> {
                occupy.partition().actors().beginCommand(context);
                yield of(occupy.partition());
              }
              case Stop _ -> Behaviors.stopped();
              default -> Behaviors.same();
            });
  }

  /** Gives a vacant actor its partition, and returns once it runs on the caller's thread. */
  public static void occupy(ActorRef<Command> vacant, Partition<?> partition) {
    // The thread that started the actor may still be in it, and would then handle the command.
    while (partition.actors().commands() == 0) {
      vacant.tell(new Occupy(partition, Thread.currentThread()));
      LockSupport.parkNanos(RETRY_NANOS);
    }
  }

  static Behavior<Command> of(Partition<?> partition) {
    return Behaviors.receive((context, command) -> onCommand(partition, context, command));
  }

  private static Behavior<Command> onCommand(
      Partition<?> partition, ActorContext<Command> context, Command command) {
    try {
      partition.actors().beginCommand(context);
      switch (command) {
        case Locate _, Occupy _ -> {}
        case Accept accept -> partition.accept(accept.batch());
        case Advance advance -> partition.advance(advance.window());
        case Run run -> {
          partition.resumeAll();
          run.action().run();
        }
        case Stop _ -> {
          return Behaviors.stopped();
        }
      }
    } catch (Throwable fault) {
      partition.actors().fail(fault);
    }
    return Behaviors.same();
  }
}
