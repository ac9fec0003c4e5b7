package org.fujizuka.actors.launch;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.fujizuka.actors.statistics.LaunchCounters;
import org.fujizuka.actors.statistics.Recorder;
import org.fujizuka.config.Machine;
import org.fujizuka.config.hardware.Network;
import org.fujizuka.jobs.allocation.JobResources;
import org.fujizuka.kernel.Timeline;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.recording.Recording;
import org.jspecify.annotations.Nullable;

/**
 * What every piece of hardware in a partition works with: the platform, the clock and the launches.
 * The current launch is that of the event being handled. Owned by the partition's thread.
 */
public final class PartitionContext {
  private final Platform platform;
  private final Network network;
  private final Timeline timeline;
  private LaunchState[] launches = new LaunchState[0];

  /** Counts what removed launches still send. Nothing reads it. */
  private @Nullable LaunchCounters discarded;

  public PartitionContext(Platform platform, Timeline timeline) {
    this.platform = platform;
    this.timeline = timeline;
    network = platform.machine().network();
  }

  /** Adds a launch. Launches are numbered from 0 as they come. */
  public LaunchState add(LaunchPlan plan) {
    Recorder recorder =
        plan.recording().depth() == Recording.Depth.NONE
            ? null
            : new Recorder(
                plan.recording(),
                plan.placement(),
                plan.routes(),
                timeline.nodes() * platform.routes().ports(),
                plan.resources().block().nodes() * platform.routes().ports(),
                plan.startPs() + machine().startPs());
    LaunchCounters counters =
        new LaunchCounters(timeline.firstNode(), timeline.nodes(), timeline::haltAt);
    JobResources resources = plan.resources();
    Neighbours neighbours =
        resources.chance().neighbourLoad() == 0
            ? null
            : new Neighbours(
                resources.chance(), resources.beginPs(), machine().noise().neighbourTransferPs());
    LaunchState launch =
        new LaunchState(
            launches.length,
            plan.routes(),
            counters,
            plan,
            recorder,
            neighbours,
            new Copies(machine().copyRates()));
    launches = Arrays.copyOf(launches, launches.length + 1);
    launches[launch.number()] = launch;
    return launch;
  }

  /** Keeps only what a launch's last packets need to reach their ends. */
  public void remove(int number) {
    if (discarded == null) {
      discarded = new LaunchCounters(timeline.firstNode(), timeline.nodes(), _ -> {});
    }
    launches[number] =
        new LaunchState(
            number,
            launches[number].routes(),
            discarded,
            null,
            null,
            null,
            new Copies(machine().copyRates()));
  }

  public boolean isRemoved(int number) {
    return launches[number].plan() == null;
  }

  public Platform platform() {
    return platform;
  }

  public Machine machine() {
    return platform.machine();
  }

  public Network network() {
    return network;
  }

  public Timeline timeline() {
    return timeline;
  }

  /** The current launch. */
  public LaunchState launch() {
    return launches[timeline.launch()];
  }

  /** Any launch, also one that has been removed. */
  public LaunchState launch(int number) {
    return launches[number];
  }

  /** The current launch's counters. */
  public LaunchCounters counters() {
    return launch().counters();
  }

  /** The current launch's plan. The launch must not have been removed. */
  public LaunchPlan plan() {
    return requireNonNull(launch().plan());
  }

  /** Sends a message to the rank with this index on the current node. */
  public void postToRank(int index, long arrivalPs, Message message) {
    timeline.post(ActorSlots.rank(network, index), arrivalPs, message);
  }

  /** When a report that the current node sends now reaches {@code mpiexec}. */
  public long reportArrivalPs() {
    return timeline.nowPs() + machine().exitPs();
  }
}
