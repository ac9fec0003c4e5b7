package org.fujizuka.runtime.job;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fujizuka.bridge.NativeProgram;
import org.fujizuka.config.Machine;
import org.fujizuka.config.hardware.Processor;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.input.ByteText;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.jobs.placement.ProcessSlots;
import org.fujizuka.mpi.internal.diagnosis.ActivityReport;
import org.fujizuka.mpi.internal.diagnosis.EagerCycles;
import org.fujizuka.mpi.internal.diagnosis.FaultReport;
import org.fujizuka.mpi.internal.diagnosis.Warnings;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.mpi.CallSite;
import org.fujizuka.protocol.mpi.LauncherRequest;
import org.fujizuka.protocol.mpi.NameRequest;
import org.fujizuka.protocol.mpi.SpawnRequest;
import org.fujizuka.protocol.profile.RankSums;
import org.fujizuka.protocol.result.Fault;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.StorageSetup;
import org.fujizuka.replay.play.ReplayProgram;
import org.fujizuka.replay.record.LaunchRecord;
import org.fujizuka.runtime.hosts.HeapBudget;
import org.fujizuka.runtime.launch.Launch;
import org.fujizuka.runtime.launch.LaunchRequest;
import org.fujizuka.runtime.launch.World;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.JobUsage;
import org.fujizuka.runtime.result.LaunchProfile;
import org.fujizuka.runtime.result.Termination;
import org.fujizuka.storage.disk.LaunchDisk;

/** One launch of a job while it runs. At its end it hands its counts and its caches to the job. */
final class LaunchRun implements Simulation.LaunchListener, NameServer.Client {
  private final JobRun run;
  private final LaunchRequest request;
  private final StorageSetup storage;
  private final LaunchDisk disk;
  private final LaunchCommands commands = new LaunchCommands();

  private final Placement placement;
  private final long startPs;

  /** The spawned ranks that are running, each with its node and its cores. */
  private final Map<Integer, ProcessSlots> children = new HashMap<>();

  /** Whether it was running when the job reached its limit. */
  private boolean atLimit;

  LaunchRun(JobRun run, StorageSetup.Task task, LaunchCommands.Command command, long startPs) {
    this.run = run;
    request = command.request;
    commands.addWorld(command, 0, request.world());
    this.startPs = startPs;
    placement =
        new Placement(run.job().allocation().block().nodes(), request.world().slots().nodes());

    storage = run.storage().setup(task, run.simulation().nowPs());
    disk =
        run.storage()
            .openDisk(request.directory(), replayed().isPresent() || request.source().isTrial());
    run.simulation()
        .add(
            new Launch(
                run.resources(),
                startPs,
                request.world(),
                request.mca(),
                request.prefixes(),
                storage,
                disk,
                commands,
                run.recording()),
            this);
  }

  private Optional<LaunchRecord> replayed() {
    return request.world().applications().getFirst().executable().main()
            instanceof ReplayProgram replay
        ? Optional.of(replay.record())
        : Optional.empty();
  }

  boolean isWriteBack() {
    return storage.task() instanceof StorageSetup.WriteBack;
  }

  @Override
  public void onEnd() {
    List<LaunchResult.Part> parts = run.simulation().remove(this);
    Termination termination = Termination.of(parts, placement.ranks());
    if (atLimit && termination.outcome() == JobStatus.DEADLOCK) {
      termination =
          Termination.failed("the ranks that outlived the signal waited for each other in vain.");
    }
    // After a failure, most of the ranks' warnings would only be consequences of it.
    if (termination.outcome() == JobStatus.COMPLETED) {
      Warnings.of(parts).forEach(run::warn);
    }
    handOver(parts, termination.isAtLimit());
    commands.endAll(termination);
    run.resumeWriteBack();
  }

  void reachLimit() {
    atLimit = true;
  }

  /**
   * Only native ranks can catch the job's signal. Other launches end at once, except write-back.
   */
  void signal(int number) {
    if (hasStartedRanks()
        && request.world().applications().stream()
            .anyMatch(part -> part.executable().main() instanceof NativeProgram)) {
      run.simulation().signal(this, number);
    } else if (!isWriteBack()) {
      kill(false);
      commands.endAll(Termination.ofSignal(number));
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

  /** Whether the ranks of another {@code mpiexec} can run in this launch, and have a reason to. */
  boolean admits(LaunchRequest other) {
    return request.world().usesPorts()
        && other.world().usesPorts()
        && request.mca().settings().equals(other.mca().settings())
        && request.prefixes().equals(other.prefixes())
        && hasPlacesFor(other.world().slots());
  }

  /** Starts a command's ranks, or ranks that they have spawned. */
  void join(LaunchCommands.Command command, World world, long atPs) {
    commands.addWorld(command, placement.ranks(), world);
    placement.append(world.slots().nodes());
    run.simulation().join(this, world, atPs);
  }

  private boolean hasPlacesFor(ProcessSlots slots) {
    return Arrays.stream(slots.nodes())
        .boxed()
        .collect(Collectors.groupingBy(node -> node, Collectors.counting()))
        .entrySet()
        .stream()
        .allMatch(
            node -> placement.ranksOn(node.getKey()) + node.getValue() <= Processor.MAX_CORES);
  }

  /**
   * Ends the launch because the script has killed one of its commands. Any others are told a moment
   * later, since the script may be killing them too.
   */
  void killForScript() {
    kill(false);
    if (!commands.running().isEmpty()) {
      Termination killed = Termination.failed("the script killed another mpiexec.");
      var _ = run.simulation().at(0, () -> commands.endAll(killed));
    }
  }

  /** Ends the launch now, and tells none of its commands. */
  void kill(boolean stopsWriteBack) {
    handOver(run.simulation().remove(this), stopsWriteBack);
  }

  private void handOver(List<LaunchResult.Part> parts, boolean stopsWriteBack) {
    run.forget(this);
    run.names.forget(this);
    nameFaults(parts);
    if (atLimit) {
      activities(parts).forEach(run.limit()::note);
    }
    children.values().forEach(run.slotAllocator()::release);
    Placement ofRanks = storage.task() instanceof StorageSetup.RunRanks ? placement : null;
    run.totals().add(parts, ofRanks, startPs + run.job().machine().startPs(), lengthPs(parts));
    addUse(parts);
    run.totals()
        .profile()
        .add(
            parts.stream().map(LaunchResult.Part::recorded).filter(Objects::nonNull).toList(),
            ofRanks == null
                ? null
                : new LaunchProfile.Facts(
                    request.source(), ofRanks, request.world().ranks(), run.simulation().nowPs()),
            run.recording(),
            this::sourceLine);
    disk.close();
    List<CacheState> states = parts.stream().flatMap(part -> part.cacheStates().stream()).toList();
    run.storage().takeBack(storage, states, stopsWriteBack);
    if (atLimit && !stopsWriteBack) {
      run.noteUnsent(states.stream().filter(CacheState.Unsent.class::isInstance).toList());
    }
  }

  /** Warns of each fault at the first launch that has it. */
  private void nameFaults(List<LaunchResult.Part> parts) {
    List<Fault> found =
        new ArrayList<>(
            EagerCycles.of(
                parts.stream().flatMap(part -> part.eagerWaits().stream()).toList(),
                this::sourceLine));
    parts.forEach(part -> found.addAll(part.faults()));
    List<Fault> named = new ArrayList<>(FaultReport.joined(found));
    // An exception that ends a Java rank passes through its MPI_Finalize, with its work undone.
    parts.stream()
        .map(LaunchResult.Part::failure)
        .filter(Objects::nonNull)
        .min(LaunchResult.Failure.FIRST)
        .filter(first -> first.cause() == LaunchResult.Cause.RANK)
        .filter(first -> !(commands.programOf(first.rank()) instanceof NativeProgram))
        .ifPresent(first -> named.removeIf(fault -> fault.isLeftOverBy(first.rank())));
    run.totals().addFaults(named).forEach(fault -> run.warn(fault.toString()));
  }

  private String sourceLine(int rank, CallSite site) {
    return commands.programOf(rank).sourceLine(site);
  }

  private void addUse(List<LaunchResult.Part> parts) {
    JobUsage use = run.totals().use();
    Machine machine = run.job().machine();
    long endPs = run.simulation().nowPs();
    if (storage.task() instanceof StorageSetup.RunRanks) {
      long ranksPs = Math.min(endPs, startPs + machine.startPs());
      use.phases().addStartUp(startPs, ranksPs, request.world().ranks());
      parts.stream()
          .map(LaunchResult.Part::sums)
          .reduce(RankSums::and)
          .map(sums -> replayed().map(record -> record.withProfile(sums, endPs)).orElse(sums))
          .ifPresent(sums -> use.addLaunch(sums, placement, machine.processor(), ranksPs, endPs));
    } else if (storage.task() instanceof StorageSetup.LoadProgram) {
      use.phases().addStartUp(startPs, endPs, placement.ranks());
    } else {
      use.phases().addTransfer(startPs, endPs);
    }
  }

  /** The launch's length, without the latencies of its start and its exit. */
  private long lengthPs(List<LaunchResult.Part> parts) {
    Machine machine = run.job().machine();
    boolean finished = parts.stream().allMatch(part -> part.unfinished() == 0);
    return Math.max(
        0,
        run.simulation().nowPs() - startPs - machine.startPs() - (finished ? machine.exitPs() : 0));
  }

  @Override
  public void onExit(int rank) {
    Optional.ofNullable(children.remove(rank)).ifPresent(run.slotAllocator()::release);
  }

  @Override
  public boolean mayBeJoinedAt(long picos) {
    return request.world().usesPorts() && run.names.keepsWaiting(this) && run.limit().allows(picos);
  }

  @Override
  public void onRequest(LauncherRequest message) {
    switch (message) {
      case SpawnRequest spawn -> onSpawn(spawn);
      case NameRequest names -> run.names.serve(this, names);
      case LauncherRequest.Exit exit -> commands.onExit(exit);
    }
  }

  /** The answer takes as long as the message that starts ranks. */
  @Override
  public void answer(NameRequest asked, boolean granted, String text) {
    long arrivalPs = run.simulation().nowPs() + run.job().machine().startPs();
    run.simulation()
        .answer(
            this,
            asked.rank(),
            arrivalPs,
            new PeerMessage.Answer(asked.ticket(), granted, ByteText.bytes(text)));
  }

  private void onSpawn(SpawnRequest spawn) {
    LaunchCommands.Command command = commands.commandOf(spawn.rank());
    try {
      List<World.Application> parts = Spawns.programs(command.request, spawn);
      ProcessSlots slots = Spawns.place(run, command.request.directory(), spawn);
      IntStream.range(0, slots.nodes().length)
          .forEach(child -> children.put(placement.ranks() + child, slots.only(child)));
      if (!hasPlacesFor(slots)) {
        throw new BadInput(
            "one mpiexec has started "
                + Processor.MAX_CORES
                + " processes on a node, as many as is modelled. Spread them over several.");
      }
      run.simulation().requireRoom(slots.nodes().length, HeapBudget.extraBytesOf(parts), 0);
      run.simulation().requireProcesses(parts);
      join(command, new World(slots, parts, spawn, request.world().usesPorts()), readyPs(slots));
      answer(spawn, slots, "");
    } catch (Spawns.Refusal refusal) {
      answer(spawn, ProcessSlots.on(new int[0]), String.valueOf(refusal.getMessage()));
    } catch (BadInput mistake) {
      kill(false);
      commands.endAll(
          Termination.failed(
              "rank " + spawn.rank() + " failed in MPI_Comm_spawn: " + mistake.getMessage()));
      run.resumeWriteBack();
    }
  }

  private void answer(SpawnRequest spawn, ProcessSlots slots, String refusal) {
    run.simulation()
        .answer(
            this,
            spawn.rank(),
            readyPs(slots),
            new PeerMessage.Answer(spawn.ticket(), refusal.isEmpty(), ByteText.bytes(refusal)));
  }

  private long readyPs(ProcessSlots slots) {
    return run.simulation().nowPs() + run.job().startUpPs(slots);
  }
}
