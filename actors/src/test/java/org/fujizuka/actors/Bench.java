package org.fujizuka.actors;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.fujizuka.actors.launch.LaunchPlan;
import org.fujizuka.actors.launch.PartitionContext;
import org.fujizuka.actors.launch.Platform;
import org.fujizuka.actors.network.Links;
import org.fujizuka.config.Machine;
import org.fujizuka.config.hardware.Network;
import org.fujizuka.config.torus.Block;
import org.fujizuka.jobs.allocation.Chance;
import org.fujizuka.jobs.allocation.JobResources;
import org.fujizuka.jobs.allocation.Shape;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.kernel.Event;
import org.fujizuka.kernel.Model;
import org.fujizuka.kernel.Partition;
import org.fujizuka.kernel.Timeline;
import org.fujizuka.protocol.GateMessage;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.mpi.CollectiveCall;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.run.Outage;

/**
 * One partition with its links and one launch, and no actor system. It has four Tofu units in a row
 * along x, so nodes 0, 12, 24 and 36 are each one hop from the next.
 */
public final class Bench implements Model {
  /** A message that has reached a slot. */
  public record Delivery(long atPs, int node, int slot, Message message) {}

  public final Machine machine;
  public final Network network;
  public final PartitionContext context;
  public final Timeline timeline;
  public final Links links;

  private final Partition<Bench> partition;
  private Timeline given;
  private Consumer<Delivery> receiver;
  private long linkEvents;

  public Bench() {
    this(Machine.standard(), List.of());
  }

  public Bench(Machine machine, List<Outage> outages) {
    this.machine = machine;
    network = machine.network();
    Platform platform = platform(machine, outages, 1);
    partition =
        new Partition<>(
            platform.layout(),
            0,
            (made, _) -> {
              given = made;
              return this;
            });
    timeline = given;
    context = new PartitionContext(platform, timeline);
    links = new Links(context);
    context.add(plan(platform, Long.MAX_VALUE));
  }

  static Platform platform(Machine machine, List<Outage> outages, int partitions) {
    Block block = new Block(machine.topology(), new int[] {4, 1, 1, 2, 3, 2});
    return Platform.of(machine, block, outages, partitions);
  }

  /** Two ranks on each node, and gates that write down what they combine: (left right). */
  public static LaunchPlan plan(Platform platform, long memoryLimitBytes) {
    Block block = platform.block();
    int[] nodes = IntStream.range(0, block.nodes()).toArray();
    Shape shape = new Shape(new int[] {nodes.length});
    return new LaunchPlan(
        new JobResources(
            platform.machine(),
            block,
            block,
            shape,
            nodes,
            0,
            0,
            0,
            memoryLimitBytes,
            Chance.DEFAULT),
        new Placement(
            nodes.length, IntStream.range(0, 2 * nodes.length).map(rank -> rank / 2).toArray()),
        platform.routes(),
        0,
        Recording.OFF,
        false,
        (left, right) -> operand("(" + left.operation() + " " + right.operation() + ")"));
  }

  public static GateMessage.Operand operand(String name) {
    return new GateMessage.Operand(0, CollectiveCall.plain("", 0, 0), name, "", null, null);
  }

  /** Posts a message of the first launch to a slot. */
  public void post(int node, int slot, long atPs, Message message) {
    timeline.moveTo(0, node, 0);
    timeline.post(slot, atPs, message);
  }

  /** Runs until no event is left, and passes on every delivery. */
  public void run(Consumer<Delivery> deliveries) {
    receiver = deliveries;
    while (partition.nextWindow() != Long.MAX_VALUE) {
      partition.advance(partition.nextWindow());
    }
  }

  /** How many events the queue has passed to the links. */
  public long linkEvents() {
    return linkEvents;
  }

  /** What the current launch has counted. */
  public LaunchResult.Part result() {
    return context.counters().result(List.of(), null);
  }

  @Override
  public void handle(long target, long order, long data, Object message) {
    if (Event.kind(target) == Event.DELIVERY) {
      receiver.accept(
          new Delivery(timeline.nowPs(), timeline.node(), Event.slot(target), (Message) message));
    } else {
      linkEvents++;
      links.handle(target, order, data, message);
    }
  }

  @Override
  public int keptEvents() {
    return links.idleHops();
  }

  @Override
  public void handleKeptEvents() {
    links.advanceIdleHops();
  }

  @Override
  public void resume(int slot) {
    throw new AssertionError("nothing here yields");
  }

  @Override
  public Counts counts() {
    return new Counts(0, 0, 0, 0);
  }
}
