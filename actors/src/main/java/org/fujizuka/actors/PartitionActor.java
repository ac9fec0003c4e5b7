package org.fujizuka.actors;

import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.fujizuka.protocol.EventBatch;

/** The parent of a partition's actors. It and they run on the thread that tells it. */
public final class PartitionActor {
  /** What the thread that owns a partition tells it. */
  public sealed interface Command {}

  /** Take events from another partition. */
  public record Accept(EventBatch batch) implements Command {}

  /** Handle every event of a window. */
  public record Advance(long window) implements Command {}

  /** Ask every rank what it waits for. */
  public record Inquire() implements Command {}

  /** Stop, with all children. */
  public record Stop() implements Command {}

  private PartitionActor() {}

  public static Behavior<Command> of(Partition partition) {
    return Behaviors.receive((context, command) -> onCommand(partition, context, command));
  }

  private static Behavior<Command> onCommand(
      Partition partition, ActorContext<Command> context, Command command) {
    try {
      switch (command) {
        case Accept accept -> partition.timeline().accept(accept.batch());
        case Advance advance -> partition.advance(advance.window(), context);
        case Inquire _ -> partition.inquire(context);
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
