package org.fujizuka.cluster.internal;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.pekko.actor.typed.Behavior;
import org.fujizuka.actors.LaunchPlan;
import org.fujizuka.protocol.LaunchResult;
import org.fujizuka.protocol.Message;
import org.jspecify.annotations.Nullable;

/** Runs launches on threads of this JVM. */
public final class ThisJvm implements Hosts {
  private final Engine engine = new Engine();
  private final Parallelism parallelism;
  private final Monitor monitor;
  private final UnaryOperator<Behavior<Message>> wrapper;

  /**
   * Stopping actors takes seconds in a large job, so it is put off until their memory is needed.
   */
  private @Nullable Launch previous;

  public ThisJvm(Parallelism parallelism, Monitor monitor) {
    this(parallelism, monitor, UnaryOperator.identity());
  }

  /** With a wrapper around the behaviour of every node, TNI and rank. */
  ThisJvm(Parallelism parallelism, Monitor monitor, UnaryOperator<Behavior<Message>> wrapper) {
    this.parallelism = parallelism;
    this.monitor = monitor;
    this.wrapper = wrapper;
  }

  @Override
  public List<Long> heapBytes() {
    return List.of(Runtime.getRuntime().maxMemory());
  }

  @Override
  public LaunchResult launch(Stage stage, JobRun.Order order, Progress progress) {
    if (previous != null) {
      previous.stop();
    }
    Parallelism chosen =
        parallelism.resolve(order.ranks(), 1, Runtime.getRuntime().availableProcessors());
    LaunchPlan plan = Launch.plan(stage, order, chosen.partitions(), wrapper);
    previous =
        new Launch(
            plan,
            Share.of(plan.layout().partitions(), 0, 1, chosen.threads()),
            null,
            order.horizon(),
            monitor);
    return previous.run(
        (partition, _) -> engine.spawn(partition), order.executable().loader(), progress);
  }

  @Override
  public void close() {
    // A thread that is stuck in a program would keep its actors from stopping.
    engine.stop(previous == null || !previous.isRunning());
  }
}
