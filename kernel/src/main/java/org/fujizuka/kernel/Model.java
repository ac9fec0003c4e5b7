package org.fujizuka.kernel;

import org.fujizuka.kernel.pekko.ActorGroup;
import org.jspecify.annotations.Nullable;

/**
 * What is simulated on the nodes of one partition. The kernel calls it only on the partition's
 * thread, after it has moved the {@link Timeline} to the time, node and launch concerned.
 */
public interface Model {
  /** Makes a partition's model. */
  @FunctionalInterface
  interface Factory<M extends Model> {
    M create(Timeline timeline, ActorGroup actors);
  }

  /**
   * What a model has done so far, and how many of its pending events are idle polls. An idle poll
   * only wakes an actor to look again for something that has long failed to come.
   *
   * @param lastPollPs the time of the latest idle poll
   * @param messages any measure of progress that the model wants shown
   */
  record Counts(long events, long messages, long idlePolls, long lastPollPs) {}

  /** Handles an {@link Event}. */
  void handle(long target, long order, long data, @Nullable Object message);

  /** How many events the model keeps outside the queue. All are in the window after the last. */
  default int keptEvents() {
    return 0;
  }

  /**
   * Handles the kept events, before any other of their window. One whose order among the others
   * matters must be sent back to the queue instead.
   */
  default void handleKeptEvents() {}

  /** Continues the actor that called {@link Timeline#yieldToOtherNodes}. */
  void resume(int slot);

  /** Called after every window. */
  Counts counts();

  /** Reads what some events will need, and changes nothing. The result is arbitrary. */
  default int prefetch(ComingEvents events) {
    return 0;
  }
}
