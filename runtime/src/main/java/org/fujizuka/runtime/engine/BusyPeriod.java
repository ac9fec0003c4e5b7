package org.fujizuka.runtime.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.fujizuka.actors.LaunchPlan;
import org.fujizuka.actors.Partition;
import org.fujizuka.actors.PartitionActor;
import org.fujizuka.actors.launch.Platform;
import org.fujizuka.config.torus.Routes;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.allocation.JobResources;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.internal.endpoint.TransportConfig;
import org.fujizuka.mpi.internal.gates.GateLogic;
import org.fujizuka.mpi.internal.library.Library;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.mpi.SpawnRequest;
import org.fujizuka.protocol.run.Halt;
import org.fujizuka.runtime.hosts.HostFailure;
import org.fujizuka.runtime.hosts.Interrupts;
import org.fujizuka.runtime.hosts.ProgressListener;
import org.fujizuka.runtime.hosts.SimulationStep;
import org.fujizuka.runtime.launch.Launch;
import org.fujizuka.runtime.launch.World;
import org.fujizuka.storage.LaunchStorage;
import org.jspecify.annotations.Nullable;

/** This JVM's threads and actors, from a launch on an idle machine until none is left. */
public final class BusyPeriod {
  private static final long TICK_MILLIS = 200;
  private static final int TICKS_TO_CALL_A_LOCK_LOST = 10;
  private static final long STACK_BYTES = 8 << 20;

  private final Platform ground;
  private final PartitionHome home;
  private final WindowBarrier barrier;
  private final List<PartitionRunner> runners = new ArrayList<>();
  private final List<ExecutorService> executors = new ArrayList<>();
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final Map<Integer, Library> libraries = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable Throwable> fault = new AtomicReference<>();
  private final AtomicInteger working = new AtomicInteger();

  public BusyPeriod(
      Platform ground, Share share, @Nullable Peers peers, PartitionHome home, Monitor monitor) {
    this.ground = ground;
    this.home = home;
    Library.prepareJvm();
    monitor.launchStarted();
    barrier = new WindowBarrier(share.threads(), peers);
    for (int thread = 0; thread < share.threads(); thread++) {
      runners.add(new PartitionRunner(ground, thread, share, barrier, monitor));
      executors.add(
          Executors.newSingleThreadExecutor(
              task -> {
                Thread made =
                    Thread.ofPlatform()
                        .daemon()
                        .stackSize(STACK_BYTES)
                        .name("fujizuka-partitions-" + threads.size())
                        .unstarted(task);
                threads.add(made);
                return made;
              }));
    }
  }

  /** Every JVM makes the same plan. */
  private Consumer<Partition> admit(int launch, Launch stage) {
    JobResources booking = stage.resources();
    Placement placement = new Placement(booking.block().nodes(), stage.world().slots().nodes());
    Routes routes =
        Arrays.equals(booking.routed().extents(), ground.block().extents())
            ? ground.routes()
            : new Routes(ground.block(), booking.routed());
    Library library =
        Library.of(
            TransportConfig.of(booking, placement, routes, stage.mca()),
            stage.mca(),
            stage.prefixes(),
            stage.output());
    cast(library, 0, stage.world());
    libraries.put(launch, library);
    LaunchPlan plan =
        new LaunchPlan(
            booking,
            placement,
            routes,
            stage.startPs(),
            library::process,
            new LaunchStorage(booking, placement, stage.storage(), stage.disk()),
            stage.recording(),
            GateLogic::combine);
    return partition -> {
      Thread.currentThread()
          .setContextClassLoader(stage.world().applications().getFirst().executable().loader());
      partition.admit(plan);
    };
  }

  private static void cast(Library library, int firstRank, World company) {
    library.addPrograms(
        firstRank,
        company.form(false),
        company.applications().stream().map(part -> part.executable().main()).toList());
  }

  private Consumer<Partition> spawn(SimulationStep.Spawn offspring) {
    Library library = requireNonNull(libraries.get(offspring.launch()));
    int firstRank = library.config().placement().ranks();
    SpawnRequest origin = requireNonNull(offspring.world().origin());
    boolean granted = origin.refusal().isEmpty();
    if (granted) {
      library.config().placement().append(offspring.world().slots().nodes());
      cast(library, firstRank, offspring.world());
    }
    return partition -> {
      partition.start(
          offspring.launch(), firstRank, offspring.world().ranks(), offspring.startPs());
      partition.answer(
          offspring.launch(),
          origin.parents()[origin.root()],
          offspring.startPs(),
          new PeerMessage.Answer(origin.ticket(), granted, origin.refusal().getBytes(UTF_8)));
    };
  }

  /** Runs to the next halt, and tells the caller's own thread of the progress. */
  public Halt step(SimulationStep change, ProgressListener progress) {
    List<Consumer<Partition>> entries = new ArrayList<>();
    change.launches().forEach((launch, stage) -> entries.add(admit(launch, stage)));
    change.spawns().forEach(offspring -> entries.add(spawn(offspring)));
    change.signals().forEach(signal -> entries.add(partition -> partition.signal(signal)));

    working.set(runners.size());
    List<Future<Optional<Halt>>> results =
        IntStream.range(0, runners.size())
            .mapToObj(
                i ->
                    executors
                        .get(i)
                        .submit(
                            () ->
                                work(
                                    runners.get(i),
                                    partition -> entries.forEach(entry -> entry.accept(partition)),
                                    change)))
            .toList();
    List<Halt> halts = new ArrayList<>();
    try {
      for (Future<Optional<Halt>> result : results) {
        supervise(result, progress).ifPresent(halts::add);
      }
    } catch (InterruptedException e) {
      throw Interrupts.cancellation();
    } finally {
      if (halts.size() < results.size()) {
        barrier.breakUp();
        killGuests();
      }
    }
    change.leaving().stream()
        .filter(_ -> !isRunning())
        .forEach(launch -> requireNonNull(libraries.remove(launch)).nativeProcesses().close());
    Throwable thrown = fault.get();
    if (thrown instanceof OutOfMemoryError exhausted) {
      throw exhausted;
    } else if (thrown instanceof HostFailure lost) {
      throw lost;
    } else if (thrown != null) {
      throw new IllegalStateException("the emulator failed: " + thrown, thrown);
    }
    return Halt.of(halts);
  }

  private Optional<Halt> work(
      PartitionRunner runner, Consumer<Partition> entering, SimulationStep change) {
    try {
      return Optional.of(runner.step(home, entering, change));
    } catch (Throwable thrown) {
      fault.compareAndSet(null, thrown instanceof CompletionException ? thrown.getCause() : thrown);
      barrier.breakUp();
      return Optional.empty();
    } finally {
      working.decrementAndGet();
    }
  }

  private Optional<Halt> supervise(Future<Optional<Halt>> result, ProgressListener progress)
      throws InterruptedException {
    PartitionRunner.Position last = null;
    for (int stalledTicks = 0; stalledTicks < TICKS_TO_CALL_A_LOCK_LOST; ) {
      try {
        return result.get(TICK_MILLIS, TimeUnit.MILLISECONDS);
      } catch (ExecutionException e) {
        fault.compareAndSet(null, e.getCause());
        return Optional.empty();
      } catch (TimeoutException stillAtWork) {
        PartitionRunner.Position now = runners.getFirst().position();
        progress.update(Picos.toSeconds(now.nowPs()), now.messages());
        stalledTicks =
            now.equals(last) && threads.stream().anyMatch(BusyPeriod::waitsForParkedRank)
                ? stalledTicks + 1
                : 0;
        last = now;
      }
    }
    throw new MpiException(
        "a rank waits, in MPI or in compute, under a lock that another rank needs. Release it"
            + " before the call");
  }

  /**
   * A scenario's classes are not rewritten to count locks, so a lock held across a wait shows only
   * here.
   */
  private static boolean waitsForParkedRank(Thread thread) {
    if (thread.getState() != Thread.State.BLOCKED) {
      return false;
    }
    ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.threadId());
    if (info == null || info.getLockOwnerId() < 0) {
      return true;
    }
    return Arrays.stream(
            requireNonNull(
                    ManagementFactory.getThreadMXBean()
                        .getThreadInfo(info.getLockOwnerId(), Integer.MAX_VALUE))
                .getStackTrace())
        .anyMatch(frame -> frame.getClassName().equals(WindowBarrier.class.getName()));
  }

  /** Whether a thread is in a step. After a fault, one may be stuck in a program's code. */
  public boolean isRunning() {
    return working.get() > 0;
  }

  /** Whether a program's code is ending the JVM. */
  public boolean isExiting() {
    return threads.stream()
        .flatMap(thread -> Arrays.stream(thread.getStackTrace()))
        .anyMatch(frame -> frame.getClassName().equals("java.lang.Shutdown"));
  }

  /** Lets the threads end. */
  void retire() {
    killGuests();
    executors.forEach(ExecutorService::shutdown);
  }

  private void killGuests() {
    libraries.values().forEach(library -> library.nativeProcesses().kill());
  }

  /** Stops the threads, and the actors on the caller's thread. No step may be under way. */
  public void stop() {
    retire();
    runners.forEach(
        runner -> runner.owned().forEach(each -> each.actor().tell(new PartitionActor.Stop())));
    runners.clear();
    libraries.values().forEach(library -> library.nativeProcesses().close());
    libraries.clear();
  }
}
