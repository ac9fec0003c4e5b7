package org.fujizuka.runtime.launch;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.actors.launch.Platform;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.torus.Block;
import org.fujizuka.protocol.mpi.SpawnRequest;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.run.Halt;
import org.fujizuka.protocol.run.Outage;
import org.fujizuka.protocol.run.Step;
import org.fujizuka.storage.disk.DiskQueue;
import org.jspecify.annotations.Nullable;

/**
 * The machine and its clock, as jobs see them: launches come and go, and timers fire. One thread
 * uses it.
 */
public final class Floor {
  /** Whoever started a launch. */
  interface Owner {
    /**
     * It has finished or failed, or else nothing will happen in it any more. The owner must remove
     * it.
     */
    void onEnd();

    void onSpawn(SpawnRequest spawning);

    void onExit(int rank);
  }

  /** A launch on the machine. */
  static final class Launch {
    private final Stage stage;
    private final Owner owner;
    private int number = -1;

    private Launch(Stage stage, Owner owner) {
      this.stage = stage;
      this.owner = owner;
    }
  }

  private record Timer(long atPs, long order) {}

  final DiskQueue disk = new DiskQueue();
  private final Hosts hosts;
  private final Machine machine;
  private final Block block;
  private final List<Outage> outages;
  private final List<Launch> launches = new ArrayList<>();
  private final List<Change.Offspring> offspring = new ArrayList<>();
  private final List<Step.Signal> signals = new ArrayList<>();
  private final NavigableMap<Timer, Runnable> timers =
      new TreeMap<>(Comparator.comparingLong(Timer::atPs).thenComparingLong(Timer::order));
  private @Nullable Attempts period;
  private List<HostRoom> rooms = List.of();
  private int numbered;
  private long timersSet;
  private long nowPs;

  Floor(Hosts hosts, Machine machine, Block block, List<Outage> outages) {
    this.hosts = hosts;
    this.machine = machine;
    this.block = block;
    this.outages = outages;
  }

  public long nowPs() {
    return nowPs;
  }

  List<Outage> outages() {
    return outages;
  }

  /**
   * Does something at a time, after all that was planned for it before. Returns what cancels that.
   */
  public Runnable at(long picos, Runnable action) {
    Timer timer = new Timer(Math.max(nowPs, picos), timersSet++);
    timers.put(timer, action);
    return () -> timers.remove(timer);
  }

  /** Refuses so many more ranks if the actors cannot fit the hosts' heaps. */
  public void requireRoom(int ranks, int nodes) {
    HeapBudget.require(
        machine,
        block,
        ranks + launches.stream().mapToInt(launch -> launch.stage.company().ranks()).sum(),
        nodes + launches.stream().mapToInt(launch -> launch.stage.booking().nodes().length).sum(),
        hosts.heapBytes());
  }

  /** Refuses more ranks that are processes if the hosts cannot hold them beside those they have. */
  public void requireProcesses(List<Company.Part> parts) {
    if (HostRoom.Need.of(parts).processes() == 0) {
      return;
    }
    List<Company.Part> running =
        launches.stream().flatMap(launch -> launch.stage.company().parts().stream()).toList();
    if (HostRoom.Need.of(running).processes() == 0 || rooms.isEmpty()) {
      rooms = hosts.rooms();
    }
    HostRoom.Need all = HostRoom.Need.of(Stream.concat(running.stream(), parts.stream()).toList());
    rooms.forEach(room -> room.require(all, rooms.size()));
  }

  Launch admit(Stage stage, Owner owner) {
    if (numbered + launches.size() >= Platform.MOST_LAUNCHES) {
      throw new BadInput(
          "over "
              + Platform.MOST_LAUNCHES
              + " launches in a row have overlapped, more than is modelled. Let all end now and"
              + " then, with 'wait'.");
    }
    launches.add(new Launch(stage, owner));
    return launches.getLast();
  }

  void spawn(Launch parent, Company company, long startPs) {
    offspring.add(new Change.Offspring(parent.number, startPs, company));
  }

  /** Its ranks must have started. */
  void signal(Launch launch, int number) {
    signals.add(new Step.Signal(launch.number, nowPs, number));
  }

  /** Takes a launch off the machine now, and returns what its partitions have counted. */
  List<LaunchResult.Part> remove(Launch launch) {
    signals.removeIf(each -> each.launch() == launch.number);
    offspring.removeIf(each -> each.launch() == launch.number);
    List<LaunchResult> left =
        launch.number < 0
            ? List.of()
            : requireNonNull(period)
                .step(
                    nowPs,
                    new Change(
                        new TreeMap<>(), List.of(), List.of(), List.of(launch.number), nowPs),
                    (_, _) -> {})
                .results();
    launches.remove(launch);
    if (launches.stream().allMatch(other -> other.number < 0)) {
      period = null;
      numbered = 0;
    }
    return left.stream()
        .map(LaunchResult::part)
        .sorted(Comparator.comparingInt(LaunchResult.Part::firstNode))
        .toList();
  }

  /** Goes on until a launch ends or a timer fires. Returns false if neither ever will. */
  boolean advance(Progress progress) {
    while (!launches.isEmpty() && (timers.isEmpty() || timers.firstKey().atPs() > nowPs)) {
      if (hear(step(timers.isEmpty() ? Long.MAX_VALUE : timers.firstKey().atPs(), progress))) {
        return true;
      }
    }
    Map.Entry<Timer, Runnable> next = timers.pollFirstEntry();
    if (next != null) {
      nowPs = Math.max(nowPs, next.getKey().atPs());
      next.getValue().run();
    }
    return next != null;
  }

  private Halt step(long untilPs, Progress progress) {
    SortedMap<Integer, Stage> arrivals = new TreeMap<>();
    for (Launch launch : launches) {
      if (launch.number < 0) {
        launch.number = numbered++;
        arrivals.put(launch.number, launch.stage);
      }
    }
    if (period == null) {
      int ranks = arrivals.values().stream().mapToInt(stage -> stage.company().ranks()).sum();
      period =
          new Attempts(
              hosts, () -> hosts.open(machine, block, outages, ranks), () -> requireRoom(0, 0));
    }
    Change change =
        new Change(arrivals, List.copyOf(offspring), List.copyOf(signals), List.of(), untilPs);
    signals.clear();
    offspring.clear();
    Halt halt = period.step(nowPs, change, progress);
    nowPs = Math.max(nowPs, halt.nowPs());
    return halt;
  }

  /** Returns whether a launch has ended. */
  private boolean hear(Halt halt) {
    Map<Integer, List<Halt.Status>> byLaunch =
        halt.statuses().stream().collect(Collectors.groupingBy(Halt.Status::launch));
    boolean ended = false;
    for (Launch launch : List.copyOf(launches)) {
      List<Halt.Status> all = requireNonNull(byLaunch.get(launch.number));
      if (!launches.contains(launch)) {
        continue;
      }
      all.stream()
          .flatMapToInt(status -> Arrays.stream(status.exited()))
          .forEach(launch.owner::onExit);
      if (halt.quiet()
          || all.stream().anyMatch(status -> status.failurePs() <= nowPs)
          || all.stream()
              .allMatch(
                  status -> status.finishPs() <= nowPs && status.failurePs() == Long.MAX_VALUE)) {
        launch.owner.onEnd();
      } else {
        all.stream()
            .flatMap(status -> status.spawnRequests().stream())
            .sorted(Comparator.comparingInt(each -> each.parents()[each.root()]))
            .takeWhile(_ -> launches.contains(launch))
            .forEach(launch.owner::onSpawn);
      }
      ended |= !launches.contains(launch);
    }
    return ended;
  }
}
