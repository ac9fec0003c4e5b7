package org.fujizuka.runtime.job;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.actors.launch.Platform;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.torus.Block;
import org.fujizuka.config.units.Picos;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.mpi.LauncherRequest;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.run.Halt;
import org.fujizuka.protocol.run.Outage;
import org.fujizuka.protocol.run.Step;
import org.fujizuka.runtime.hosts.Demand;
import org.fujizuka.runtime.hosts.Forecast;
import org.fujizuka.runtime.hosts.HeapBudget;
import org.fujizuka.runtime.hosts.HostCapacity;
import org.fujizuka.runtime.hosts.Hosts;
import org.fujizuka.runtime.hosts.ProgressListener;
import org.fujizuka.runtime.hosts.RetryLoop;
import org.fujizuka.runtime.hosts.SimulationStep;
import org.fujizuka.runtime.launch.Launch;
import org.fujizuka.runtime.launch.World;
import org.fujizuka.storage.disk.DiskQueue;
import org.jspecify.annotations.Nullable;

/**
 * The emulated machine and its clock, as jobs see them. Jobs add launches and plan timers, and
 * {@link #advance} moves virtual time to whichever comes first. Only one thread may use it.
 */
public final class Simulation {
  /** Is told what happens in one launch. It also identifies that launch in later calls. */
  interface LaunchListener {
    /** The launch has finished, failed or deadlocked. The listener must {@link #remove} it. */
    void onEnd();

    void onRequest(LauncherRequest request);

    /** Whether its ranks wait for an {@code mpiexec} that the script may start at that time. */
    boolean mayBeJoinedAt(long picos);

    /** One of its spawned ranks has exited. */
    void onExit(int rank);
  }

  private static final class Entry {
    final Launch launch;
    final LaunchListener listener;

    /** Its number within the busy period, or -1 until the hosts have been sent it. */
    int number = -1;

    Entry(Launch launch, LaunchListener listener) {
      this.launch = launch;
      this.listener = listener;
    }
  }

  /** Ranks that join a launch with the next step. The launch may have no number before then. */
  private record Joining(Entry entry, World world, long startPs) {}

  /** All jobs share it, so that their file calls take effect in the order of virtual time. */
  final DiskQueue disk = new DiskQueue();

  private final Hosts hosts;
  private final Machine machine;
  private final Block block;
  private final List<Outage> outages;
  private final SimulationProgress progress;
  private final List<Entry> entries = new ArrayList<>();
  private final List<Joining> spawns = new ArrayList<>();
  private final List<Step.Answer> answers = new ArrayList<>();
  private final List<Step.Signal> signals = new ArrayList<>();
  private final Timers timers = new Timers();

  /** Null while the machine is idle. */
  private @Nullable RetryLoop period;

  private List<HostCapacity> capacities = List.of();
  private int nextNumber;
  private long nowPs;

  Simulation(
      Hosts hosts, Machine machine, Block block, List<Outage> outages, ProgressListener listener) {
    this.hosts = hosts;
    this.machine = machine;
    this.block = block;
    this.outages = outages;
    progress = new SimulationProgress(listener);
  }

  public long nowPs() {
    return nowPs;
  }

  /**
   * Tells the user at once what the emulator is busy with, until the next call.
   *
   * @param text a few words, such as {@code replaying 110,592 ranks}; empty to end the stage
   * @param fractionDone is asked on this thread, now and at each update of the progress, while the
   *     hosts may be running. It gives 0 to 1, or NaN if that is unknown
   */
  public void stage(String text, DoubleSupplier fractionDone) {
    progress.stage(text, fractionDone);
  }

  List<Outage> outages() {
    return outages;
  }

  /**
   * Plans an action for a time, or for now if that has passed. It runs after the actions that are
   * already planned for that time. Returns what cancels it.
   */
  public Runnable at(long picos, Runnable action) {
    return timers.add(Math.max(nowPs, picos), action);
  }

  /**
   * Refuses further ranks and nodes if their actors would not fit the hosts' heaps.
   *
   * @param extraBytes what their programs are known to add; see {@link HeapBudget#extraBytesOf}
   */
  public void requireRoom(int ranks, long extraBytes, int nodes) {
    HeapBudget.require(
        ranks + ranks(),
        actorBytes(ranks, extraBytes, nodes),
        hosts.heapBytes(),
        period == null ? List.of() : hosts.shares());
  }

  private int ranks() {
    return entries.stream().mapToInt(entry -> entry.launch.world().ranks()).sum();
  }

  private long actorBytes(int moreRanks, long moreExtraBytes, int moreNodes) {
    return HeapBudget.actorBytes(
        machine,
        block,
        moreRanks + ranks(),
        moreExtraBytes + HeapBudget.extraBytesOf(runningApplications()),
        moreNodes
            + entries.stream().mapToInt(entry -> entry.launch.resources().nodes().length).sum());
  }

  private List<World.Application> runningApplications() {
    return entries.stream().flatMap(entry -> entry.launch.world().applications().stream()).toList();
  }

  private Demand demand() {
    List<World.Application> applications = runningApplications();
    return new Demand(
        applications.stream()
            .filter(application -> !application.executable().waitsForFiles())
            .mapToInt(World.Application::ranks)
            .sum(),
        actorBytes(0, 0, 0),
        HostCapacity.Need.of(applications).processes() > 0);
  }

  /** The memory that the hosts have free for ranks' processes. */
  public long processMemoryBytes() {
    List<HostCapacity> now = hosts.capacities();
    return now.size() * now.stream().mapToLong(HostCapacity::memoryBytes).min().orElse(0);
  }

  /** Refuses further native ranks if the hosts cannot hold their processes as well. */
  public void requireProcesses(List<World.Application> added) {
    if (HostCapacity.Need.of(added).processes() == 0) {
      return;
    }
    List<World.Application> running = runningApplications();
    // A new reading would count the processes that are running twice.
    if (HostCapacity.Need.of(running).processes() == 0 || capacities.isEmpty()) {
      capacities = hosts.capacities();
    }
    HostCapacity.Need all =
        HostCapacity.Need.of(Stream.concat(running.stream(), added.stream()).toList());
    capacities.forEach(capacity -> capacity.require(all, capacities.size()));
  }

  /** Adds a launch, which the hosts get with the next step. */
  void add(Launch launch, LaunchListener listener) {
    if (nextNumber + entries.size() >= Platform.MOST_LAUNCHES) {
      throw new BadInput(
          "over "
              + Platform.MOST_LAUNCHES
              + " launches in a row have overlapped, more than is modelled. Let all end now and"
              + " then, with 'wait'.");
    }
    Forecast.of(launch.world(), hosts.threads(launch.world().ranks()))
        .ifPresent(progress::forecast);
    entries.add(new Entry(launch, listener));
  }

  /** Adds ranks to a launch: spawned ones, or those of another {@code mpiexec}. */
  void join(LaunchListener launch, World world, long startPs) {
    spawns.add(new Joining(entryOf(launch), world, startPs));
  }

  /** Answers a rank's request. The answer arrives at this time. */
  void answer(LaunchListener launch, int rank, long arrivalPs, PeerMessage.Answer message) {
    answers.add(new Step.Answer(entryOf(launch).number, rank, arrivalPs, message));
  }

  /** Sends a signal to all ranks of a launch, which must have started. */
  void signal(LaunchListener launch, int number) {
    signals.add(new Step.Signal(entryOf(launch).number, nowPs, number));
  }

  /** Takes a launch off the machine now, and returns what its partitions have counted. */
  List<LaunchResult.Part> remove(LaunchListener launch) {
    Entry entry = entryOf(launch);
    signals.removeIf(each -> each.launch() == entry.number);
    answers.removeIf(each -> each.launch() == entry.number);
    spawns.removeIf(each -> each.entry().equals(entry));
    List<LaunchResult> results =
        entry.number < 0
            ? List.of()
            : requireNonNull(period)
                .step(nowPs, SimulationStep.removing(entry.number, nowPs), (_, _) -> {})
                .results();
    entries.remove(entry);
    progress.onLaunchRemoved(results.stream().mapToLong(each -> each.part().messages()).sum());
    if (entries.stream().allMatch(other -> other.number < 0)) {
      period = null;
      nextNumber = 0;
    }
    return results.stream()
        .map(LaunchResult::part)
        .sorted(Comparator.comparingInt(LaunchResult.Part::firstNode))
        .toList();
  }

  private Entry entryOf(LaunchListener listener) {
    return entries.stream().filter(each -> each.listener.equals(listener)).findAny().orElseThrow();
  }

  /**
   * Runs until a launch ends or asks for something, or a timer fires. Returns false if none ever
   * will.
   */
  boolean advance() {
    boolean advanced = runToNextEvent();
    // The hosts report only during a long step, and a script may consist of short ones.
    progress.tell(Picos.toSeconds(nowPs));
    return advanced;
  }

  private boolean runToNextEvent() {
    while (!entries.isEmpty() && timers.nextPs() > nowPs) {
      Halt halt = step(timers.nextPs());
      if (notifyListeners(halt)) {
        return true;
      } else if (halt.quiet()) {
        break;
      }
    }
    if (timers.isEmpty()) {
      return false;
    }
    nowPs = Math.max(nowPs, timers.nextPs());
    timers.runNext();
    return true;
  }

  private Halt step(long untilPs) {
    SortedMap<Integer, Launch> added = new TreeMap<>();
    for (Entry entry : entries) {
      if (entry.number < 0) {
        entry.number = nextNumber++;
        added.put(entry.number, entry.launch);
      }
    }
    if (period == null) {
      period =
          new RetryLoop(
              hosts,
              () -> hosts.beginPeriod(machine, block, outages, demand()),
              () -> requireRoom(0, 0, 0));
    }
    SimulationStep step =
        new SimulationStep(
            added,
            spawns.stream()
                .map(
                    each ->
                        new SimulationStep.Spawn(each.entry().number, each.startPs(), each.world()))
                .toList(),
            List.copyOf(answers),
            List.copyOf(signals),
            List.of(),
            untilPs);
    answers.clear();
    signals.clear();
    spawns.clear();
    Halt halt = period.step(nowPs, step, progress::onHostsAt);
    nowPs = Math.max(nowPs, halt.nowPs());
    return halt;
  }

  /**
   * Tells each launch's listener what has happened in it. Returns whether a job may have to act.
   */
  private boolean notifyListeners(Halt halt) {
    Map<Integer, List<Halt.Status>> byLaunch =
        halt.statuses().stream().collect(Collectors.groupingBy(Halt.Status::launch));
    boolean eventful = false;
    for (Entry entry : List.copyOf(entries)) {
      List<Halt.Status> statuses = requireNonNull(byLaunch.get(entry.number));
      if (!entries.contains(entry)) {
        // The listener of an earlier launch has removed it.
        continue;
      }
      statuses.stream()
          .flatMapToInt(status -> Arrays.stream(status.exited()))
          .forEach(entry.listener::onExit);
      boolean over =
          hasEnded(statuses) || (halt.quiet() && !entry.listener.mayBeJoinedAt(timers.nextPs()));
      List<LauncherRequest> requests =
          statuses.stream()
              .flatMap(status -> status.requests().stream())
              .filter(request -> !over || request instanceof LauncherRequest.Exit)
              .sorted(Comparator.comparingInt(LauncherRequest::rank))
              .toList();
      requests.stream().takeWhile(_ -> entries.contains(entry)).forEach(entry.listener::onRequest);
      if (over) {
        entry.listener.onEnd();
      }
      eventful |= over || !requests.isEmpty();
    }
    return eventful;
  }

  /** A launch has ended once it has failed in any partition, or finished in all. */
  private boolean hasEnded(List<Halt.Status> statuses) {
    return statuses.stream().anyMatch(status -> status.failurePs() <= nowPs)
        || statuses.stream()
            .allMatch(status -> status.finishPs() <= nowPs && status.failurePs() == Long.MAX_VALUE);
  }
}
