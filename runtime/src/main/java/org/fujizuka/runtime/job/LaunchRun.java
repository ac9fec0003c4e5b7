package org.fujizuka.runtime.job;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fujizuka.bridge.NativeProgram;
import org.fujizuka.config.Machine;
import org.fujizuka.config.hardware.Processor;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.jobs.placement.ProcessSlots;
import org.fujizuka.mpi.internal.diagnosis.ActivityReport;
import org.fujizuka.mpi.internal.diagnosis.Warnings;
import org.fujizuka.protocol.mpi.SpawnRequest;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.StorageSetup;
import org.fujizuka.runtime.launch.Launch;
import org.fujizuka.runtime.launch.LaunchRequest;
import org.fujizuka.runtime.launch.World;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.Termination;
import org.fujizuka.storage.disk.LaunchDisk;
import org.jspecify.annotations.Nullable;

/** One launch of a job, from its admission until the job has taken over what it left. */
final class LaunchRun implements Simulation.LaunchListener {
  private final JobRun run;
  private final LaunchRequest order;
  private final StorageSetup storage;
  private final LaunchDisk disk;
  private final Consumer<Termination> then;

  private final Placement placement;
  private final long startPs;

  /** The spawned ranks that are running, each with its node and its cores. */
  private final Map<Integer, ProcessSlots> children = new HashMap<>();

  /** Whether it was running when the job reached its limit. */
  private boolean atLimit;

  LaunchRun(
      JobRun run,
      StorageSetup.Task task,
      LaunchRequest order,
      long startPs,
      Consumer<Termination> then) {
    this.run = run;
    this.order = order;
    this.then = then;
    this.startPs = startPs;
    placement =
        new Placement(run.job().allocation().block().nodes(), order.world().seats().nodes());
    storage = run.storage().order(task, run.simulation().nowPs());
    disk = run.storage().openDisk(order.directory());
    run.simulation()
        .add(
            new Launch(
                run.booking(),
                startPs,
                order.world(),
                order.mca(),
                order.prefixes(),
                storage,
                disk,
                order.output(),
                run.recording()),
            this);
  }

  boolean isWriteBack() {
    return storage.task() instanceof StorageSetup.WriteBack;
  }

  @Override
  public void onEnd() {
    List<LaunchResult.Part> parts = run.simulation().remove(this);
    Termination ending = Termination.of(parts, placement.ranks());
    if (atLimit && ending.outcome() == JobStatus.DEADLOCK) {
      ending =
          Termination.failed("the ranks that outlived the signal waited for each other in vain.");
    }
    // What ranks notice on the way to a failure is mostly its echo.
    if (ending.outcome() == JobStatus.COMPLETED) {
      Warnings.of(parts).forEach(run::warn);
    }
    leave(parts, ending.isAtLimit());
    then.accept(ending);
    run.resumeWriteBack();
  }

  void reachLimit() {
    atLimit = true;
  }

  /** Only a native rank can catch the job's signal. All else ends at once, but the write-back. */
  void signal(int number) {
    if (hasStartedRanks()
        && order.world().applications().stream()
            .anyMatch(part -> part.executable().main() instanceof NativeProgram)) {
      run.simulation().signal(this, number);
    } else if (!isWriteBack()) {
      kill(false);
      then.accept(Termination.ofSignal(number));
    }
  }

  private boolean hasStartedRanks() {
    return storage.task() instanceof StorageSetup.RunRanks
        && run.simulation().nowPs() > startPs + run.job().machine().startPs();
  }

  private List<String> activities(List<LaunchResult.Part> parts) {
    if (hasStartedRanks()) {
      return ActivityReport.of(
          parts.stream().flatMap(part -> part.stuck().stream()).toList(), placement.ranks());
    }
    return storage.task() instanceof StorageSetup.RunRanks
            || storage.task() instanceof StorageSetup.LoadProgram
        ? List.of("an mpiexec was still starting its processes")
        : List.of();
  }

  /** Ends it now, with no word to whoever waits for it. */
  void kill(boolean stopsWriteBack) {
    leave(run.simulation().remove(this), stopsWriteBack);
  }

  private void leave(List<LaunchResult.Part> parts, boolean stopsWriteBack) {
    run.forget(this);
    if (atLimit) {
      activities(parts).forEach(run.limit()::note);
    }
    children.values().forEach(run.seating()::release);
    Placement ofRanks = storage.task() instanceof StorageSetup.RunRanks ? placement : null;
    run.totals().add(parts, ofRanks, lengthPs(parts));
    run.totals()
        .profile()
        .add(
            parts.stream().map(LaunchResult.Part::recorded).filter(Objects::nonNull).toList(),
            ofRanks,
            run.recording(),
            order.world().ranks(),
            run.simulation().nowPs());
    disk.close();
    List<CacheState> remains = parts.stream().flatMap(part -> part.cacheStates().stream()).toList();
    run.storage().absorb(storage, remains, stopsWriteBack);
    if (atLimit && !stopsWriteBack) {
      run.noteUnsent(remains.stream().filter(CacheState.Unsent.class::isInstance).toList());
    }
  }

  /** Without the time that word of its start and of its end takes. */
  private long lengthPs(List<LaunchResult.Part> parts) {
    Machine machine = run.job().machine();
    boolean finished = parts.stream().allMatch(part -> part.unfinished() == 0);
    return Math.max(
        0,
        run.simulation().nowPs() - startPs - machine.startPs() - (finished ? machine.exitPs() : 0));
  }

  @Override
  public void onExit(int rank) {
    Optional.ofNullable(children.remove(rank)).ifPresent(run.seating()::release);
  }

  @Override
  public void onSpawn(SpawnRequest spawning) {
    try {
      World.Application first = order.world().applications().getFirst();
      List<World.Application> parts =
          spawning.commands().stream()
              .map(
                  command ->
                      new World.Application(
                          command.processes(),
                          command.words().isEmpty()
                              ? first.executable()
                              : order.loader().apply(command.words()),
                          first.environment(),
                          new byte[0]))
              .toList();
      ProcessSlots seats = seat(spawning);
      if (seats == null) {
        return;
      }
      IntStream.range(0, seats.nodes().length)
          .forEach(child -> children.put(placement.ranks() + child, seats.only(child)));
      Map<Integer, Long> added =
          Arrays.stream(seats.nodes())
              .boxed()
              .collect(Collectors.groupingBy(node -> node, Collectors.counting()));
      if (added.entrySet().stream()
          .anyMatch(
              node -> placement.ranksOn(node.getKey()) + node.getValue() > Processor.MAX_CORES)) {
        throw new BadInput(
            "one mpiexec has started "
                + Processor.MAX_CORES
                + " processes on a node, as many as is modelled. Spread them over several.");
      }
      run.simulation().requireRoom(seats.nodes().length, 0);
      run.simulation().requireProcesses(parts);
      order.output().onSpawn(placement.ranks());
      placement.append(seats.nodes());
      run.simulation()
          .spawn(
              this,
              new World(seats, parts, spawning),
              run.simulation().nowPs() + run.job().startUpPs(seats));
    } catch (BadInput mistake) {
      kill(false);
      then.accept(
          Termination.failed(
              "rank "
                  + spawning.parents()[spawning.root()]
                  + " failed in MPI_Comm_spawn: "
                  + mistake.getMessage()));
      run.resumeWriteBack();
    }
  }

  /** Null if there is no room, which the callers then hear as an error that they may handle. */
  private @Nullable ProcessSlots seat(SpawnRequest spawning) {
    Optional<Path> file =
        Optional.of(spawning.vcoordFile())
            .filter(name -> !name.isEmpty())
            .map(order.directory()::resolve);
    try {
      return run.seating()
          .spawn(
              spawning.commands().stream().mapToInt(SpawnRequest.Command::processes).toArray(),
              file);
    } catch (BadInput noRoom) {
      String code = file.isEmpty() ? "FJMPI_ERR_SPAWN_NO_AVAILABLE_NODES" : "MPI_ERR_SPAWN";
      String why = noRoom.getMessage().replaceFirst("\\.?$", " (" + code + ")");
      ProcessSlots none = ProcessSlots.on(new int[0]);
      run.simulation()
          .spawn(
              this,
              new World(none, List.of(), spawning.refused(why)),
              run.simulation().nowPs() + run.job().startUpPs(none));
      return null;
    }
  }
}
