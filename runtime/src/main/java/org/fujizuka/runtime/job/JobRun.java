package org.fujizuka.runtime.job;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.allocation.JobResources;
import org.fujizuka.jobs.placement.SlotAllocator;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.protocol.storage.Attributes;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.StorageSetup;
import org.fujizuka.runtime.hosts.HeapBudget;
import org.fujizuka.runtime.launch.LaunchRequest;
import org.fujizuka.runtime.launch.World;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.Termination;
import org.fujizuka.runtime.result.Totals;
import org.fujizuka.storage.disk.HostTree;
import org.fujizuka.storage.job.JobStorage;
import org.jspecify.annotations.Nullable;

/** A job while it runs: its launches, its storage, its limit and its totals. */
public final class JobRun {
  /**
   * Where a job's files lie.
   *
   * @param scratch for the temporary areas that a script sees
   * @param mounted the directory that stands for each of some of the site's paths
   */
  public record Home(
      Optional<Path> directory, Optional<Path> scratch, Map<String, String> mounted) {}

  final NameServer names = new NameServer();

  private final Simulation simulation;
  private final Job job;
  private final long beginPs;
  private final JobStorage storage;
  private final SlotAllocator slotAllocator;
  private final Totals totals;
  private final Consumer<String> warnings;
  private final List<LaunchRun> launches = new ArrayList<>();
  private final JobLimit limit;
  private final List<CacheState> unsent = new ArrayList<>();
  private long unsentPs;

  /** The transfer launch that copies common files while the script goes on. */
  private @Nullable LaunchRun copying;

  private @Nullable IntConsumer onSignal;
  private Consumer<Termination> onLimit;
  private @Nullable Runnable onWrittenBack;
  private long endPs = Long.MAX_VALUE;
  private Recording recording = Recording.OFF;

  /**
   * Begins the job now. {@code onLimit} is called at its elapse limit or when one of its nodes
   * fails, and must call {@link #finish}.
   */
  public JobRun(
      Simulation simulation,
      Job job,
      Home home,
      Consumer<String> warnings,
      Consumer<Termination> onLimit) {
    this.simulation = simulation;
    this.job = job;
    this.warnings = warnings;
    this.onLimit = onLimit;
    beginPs = simulation.nowPs();
    totals = new Totals(job.allocation().block().nodes());
    slotAllocator = job.newSlotAllocator();
    storage =
        new JobStorage(
            job,
            new HostTree(
                home.directory(),
                home.scratch(),
                job.rankMap().nodesFor(new int[] {1})[0],
                home.mounted(),
                job.llio(),
                job.allocation().nodes().length),
            simulation.disk,
            totals.storage(),
            warnings);
    limit = new JobLimit(simulation, job, this::stop);
  }

  /**
   * Passes the signal that precedes the kill on to a script. A job without a script ends at the
   * signal.
   */
  public void listen(IntConsumer toSignal) {
    onSignal = toSignal;
  }

  /** Ends the job as at its limit, because a later job needs its nodes now. */
  public void preempt() {
    limit.preempt();
  }

  private void stop(Termination termination, int signal) {
    launches.forEach(LaunchRun::reachLimit);
    if (signal == 0 || onSignal == null || onWrittenBack != null) {
      onLimit.accept(termination);
      return;
    }
    limit.afterGrace(() -> onLimit.accept(termination));
    onSignal.accept(signal);
    List.copyOf(launches).stream()
        .filter(launches::contains)
        .forEach(launch -> launch.signal(signal));
    resumeWriteBack();
  }

  public JobLimit limit() {
    return limit;
  }

  /** Refuses a launch if the actors of its ranks would not fit the hosts' heaps. */
  public void requireRoom(List<World.Application> applications) {
    int ranks = applications.stream().mapToInt(World.Application::ranks).sum();
    simulation.requireRoom(
        ranks,
        HeapBudget.extraBytesOf(applications) + (isRecorded() ? HeapBudget.recordBytes(ranks) : 0),
        job.allocation().nodes().length);
  }

  /**
   * Launches as {@code mpiexec} does: it starts the processes, loads their programs and runs the
   * ranks. Returns what kills them.
   *
   * @param started whether the time to start the processes has already passed
   */
  public Runnable start(LaunchRequest request, boolean started, Consumer<Termination> then) {
    LaunchStart start = new LaunchStart(this, request, then);
    long readyPs = simulation.nowPs() + (started ? 0 : job.startUpPs(request.world().slots()));
    totals.use().phases().addStartUp(simulation.nowPs(), readyPs, request.world().ranks());
    Runnable begin = () -> start.begin(readyPs);
    // The copying of common files goes on while the processes start. Ranks fetch what it misses.
    Runnable cancel = copying == null ? () -> {} : simulation.at(readyPs, begin);
    if (copying == null) {
      begin.run();
    }
    return () -> {
      cancel.run();
      start.kill();
      resumeWriteBack();
    };
  }

  /** Launches ranks at once, with no time to start processes or to load programs. */
  public void launch(LaunchRequest request, Consumer<Termination> then) {
    addLaunch(new StorageSetup.RunRanks(), request, simulation.nowPs(), then);
  }

  /** Copies common files to every SIO. */
  public void copyToSios(List<Attributes> files, Consumer<Termination> then) {
    addLaunch(new StorageSetup.CopyToSios(files), onFirstNode(), simulation.nowPs(), then);
  }

  private LaunchRequest onFirstNode() {
    return LaunchRequest.transfer(new int[] {storage.host().scriptNode()}, job.machine().mca());
  }

  private LaunchRun addLaunch(
      StorageSetup.Task task, LaunchRequest request, long startPs, Consumer<Termination> then) {
    return addLaunch(task, new LaunchCommands.Command(request, then), startPs);
  }

  LaunchRun addLaunch(StorageSetup.Task task, LaunchCommands.Command command, long startPs) {
    pauseWriteBack();
    launches.add(new LaunchRun(this, task, command, startPs));
    return launches.getLast();
  }

  /**
   * Stops the transfer launch that runs in the background. The next launch starts from the state in
   * which it leaves the SIOs' caches.
   */
  public void pauseWriteBack() {
    launches.stream()
        .filter(launch -> launch.isWriteBack() || launch.equals(copying))
        .toList()
        .forEach(launch -> launch.kill(false));
  }

  /** Kills every launch. Data that has not reached FEFS is lost. */
  public void stopWriteBack() {
    endPs = Math.min(endPs, limit.endOfJob(simulation.nowPs()));
    List.copyOf(launches).forEach(launch -> launch.kill(true));
    if (!unsent.isEmpty() && limit.endOfJob(simulation.nowPs()) == limit.endOfJob(unsentPs)) {
      storage.takeBack(
          storage.setup(new StorageSetup.WriteBack(), simulation.nowPs()), unsent, true);
    }
    unsent.clear();
  }

  /**
   * Notes what the nodes still cached when ranks died at the limit. That data is lost if the job
   * ends at the same time.
   */
  void noteUnsent(List<CacheState> states) {
    unsent.addAll(states);
    unsentPs = simulation.nowPs();
  }

  /** While no other launch runs, a transfer launch copies common files or writes back. */
  public void resumeWriteBack() {
    if (!launches.isEmpty() || endPs != Long.MAX_VALUE) {
      return;
    } else if (onWrittenBack == null && !storage.common().uncopied().isEmpty()) {
      List<Attributes> files = storage.common().uncopied();
      copying =
          addLaunch(
              new StorageSetup.CopyToSios(files),
              onFirstNode(),
              simulation.nowPs(),
              _ -> storage.common().noteCopied(files));
    } else if (storage.isDirty()) {
      addLaunch(
          new StorageSetup.WriteBack(),
          onFirstNode(),
          simulation.nowPs(),
          termination ->
              Optional.of(termination).filter(Termination::isAtLimit).ifPresent(onLimit));
    } else if (onWrittenBack != null) {
      onWrittenBack.run();
    }
  }

  /**
   * Ends the job. Write-back goes on until it is done or the job reaches its limit.
   *
   * @param then gets {@code last}, or the limit's termination if write-back runs into the limit
   */
  public void finish(Termination last, Consumer<Termination> then) {
    List.copyOf(launches).stream()
        .filter(launch -> last.killsJob() || !launch.isWriteBack())
        .forEach(launch -> launch.kill(last.isAtLimit()));
    if (last.killsJob()) {
      close(last, then);
    } else {
      onLimit = reached -> finish(reached, then);
      onWrittenBack = () -> close(last, then);
      resumeWriteBack();
    }
  }

  private void close(Termination termination, Consumer<Termination> then) {
    limit.cancel();
    endPs = Math.min(endPs, limit.endOfJob(simulation.nowPs()));
    storage.close();
    storage
        .overflow()
        .filter(_ -> termination.outcome() != JobStatus.COMPLETED)
        .ifPresent(this::warn);
    if (totals.storage().readBytes() + totals.storage().writtenBytes() > 0
        && !job.machine().storage().caveat().isEmpty()) {
      warn(job.machine().storage().caveat());
    }
    Set<String> lost = totals.storage().lost().keySet();
    if (!lost.isEmpty()) {
      warn(
          "write-back stopped with the job, so these files are incomplete: "
              + JobStorage.firstFew(lost)
              + ". Write them sooner, and sync or close them"
              + (job.llio().asyncClose() ? " with async-close=off." : "."));
    }
    then.accept(
        storage
            .overflow()
            .filter(_ -> termination.outcome() == JobStatus.COMPLETED)
            .map(Termination::failed)
            .orElse(limit.explain(termination)));
  }

  List<LaunchRun> launches() {
    return List.copyOf(launches);
  }

  void forget(LaunchRun launch) {
    launches.remove(launch);
    copying = launch.equals(copying) ? null : copying;
  }

  void warn(String message) {
    warnings.accept(message);
  }

  /** Sets what the launches that follow record. */
  public void record(Recording wanted) {
    recording = wanted;
  }

  public boolean isRecorded() {
    return recording.depth() != Recording.Depth.NONE;
  }

  Recording recording() {
    return recording;
  }

  public JobResources resources() {
    return job.resources(beginPs);
  }

  /** The time for which the job has run, which stops growing at its end. */
  public long elapsedPs() {
    return Math.min(endPs, simulation.nowPs()) - beginPs;
  }

  /** How long it was in the queue. */
  public long waitedPs() {
    return beginPs;
  }

  public Job job() {
    return job;
  }

  public Simulation simulation() {
    return simulation;
  }

  public SlotAllocator slotAllocator() {
    return slotAllocator;
  }

  public JobStorage storage() {
    return storage;
  }

  public Totals totals() {
    return totals;
  }
}
