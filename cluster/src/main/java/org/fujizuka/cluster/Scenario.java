package org.fujizuka.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.fujizuka.cluster.internal.Executable;
import org.fujizuka.cluster.internal.Horizon;
import org.fujizuka.cluster.internal.Hosts;
import org.fujizuka.cluster.internal.JobRun;
import org.fujizuka.cluster.internal.Monitor;
import org.fujizuka.cluster.internal.NodeFailure;
import org.fujizuka.cluster.internal.Parallelism;
import org.fujizuka.cluster.internal.ThisJvm;
import org.fujizuka.cluster.internal.Totals;
import org.fujizuka.cluster.remote.Submitter;
import org.fujizuka.config.BadInput;
import org.fujizuka.config.Machine;
import org.fujizuka.jobs.Allocation;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.PjsubOptions;
import org.jspecify.annotations.Nullable;

/**
 * A job described in Java: with no script. Immutable; each setting returns a new scenario. A job
 * that PJM would refuse gives a result, not an exception.
 *
 * {@snippet :
 * Result result = Scenario.onNodes("4x6x4:torus").ranksPerNode(4).run(mpi -> mpi.compute(1e-3));
 * }
 */
public final class Scenario {
  /** What a scenario's changes add up to, for one run. */
  private static final class Settings {
    final List<String> options = new ArrayList<>();
    final Map<String, String> mca = new TreeMap<>();
    @Nullable String machine;
    Parallelism parallelism = new Parallelism(0, 0);
    @Nullable Workers workers;
    OptionalLong scatterSeed = OptionalLong.empty();
    Optional<Path> directory = Optional.empty();
    Optional<NodeFailure> failure = Optional.empty();
    boolean startUp;
  }

  private final String nodes;
  private final List<Consumer<Settings>> changes;

  private Scenario(String nodes, List<Consumer<Settings>> changes) {
    this.nodes = nodes;
    this.changes = changes;
  }

  /**
   * A job on these nodes, written as after {@code -L node=}, with one rank on each. Its resource
   * group is the first that takes so many nodes.
   */
  public static Scenario onNodes(String nodes) {
    return new Scenario(nodes, List.of());
  }

  /** {@code --mpi proc=}. */
  public Scenario ranks(int ranks) {
    return pjsub("--mpi", "proc=" + ranks);
  }

  /** {@code --mpi max-proc-per-node=}. */
  public Scenario ranksPerNode(int ranks) {
    return pjsub("--mpi", "max-proc-per-node=" + ranks);
  }

  /** {@code -L elapse=}, rounded up to whole seconds. */
  public Scenario elapseLimit(Duration limit) {
    return pjsub("-L", "elapse=" + limit.plusNanos(999_999_999).toSeconds());
  }

  /**
   * Any {@code -L}, {@code --mpi} or {@code --llio} options, word by word as on {@code pjsub}'s
   * command line.
   */
  public Scenario pjsub(String... words) {
    List<String> more = List.of(words);
    return with(settings -> settings.options.addAll(more));
  }

  /** {@code mpiexec -mca NAME VALUE}. */
  public Scenario mca(String name, String value) {
    return with(settings -> settings.mca.put(name, value));
  }

  /** A preset's name, or the path of a file of changes to the Fugaku preset. */
  public Scenario machine(String presetOrFile) {
    return with(settings -> settings.machine = presetOrFile);
  }

  /** Spreads a {@code noncont} job's nodes at random, as on a busy machine. */
  public Scenario scatter(long seed) {
    return with(settings -> settings.scatterSeed = OptionalLong.of(seed));
  }

  /**
   * The job's directory: ranks read the files in it, and what they write to the second layer stays
   * there. Without one the second layer starts empty, and is not kept.
   */
  public Scenario directory(Path path) {
    Path absolute = path.toAbsolutePath().normalize();
    return with(settings -> settings.directory = Optional.of(absolute));
  }

  /**
   * Takes one of the job's nodes, counted from 0, down at a virtual time. That ends the job, and
   * its write-back.
   */
  public Scenario failNode(int node, double seconds) {
    NodeFailure failure = new NodeFailure(node, seconds);
    return with(settings -> settings.failure = Optional.of(failure));
  }

  /**
   * Lets the ranks take as long to start as under a script's {@code mpiexec}, instead of starting
   * at once.
   */
  public Scenario withStartUp() {
    return with(settings -> settings.startUp = true);
  }

  /** The threads to emulate with in each JVM, instead of a number that suits the job. */
  public Scenario threads(int threads) {
    int checked = Parallelism.checkThreads(threads);
    return with(
        settings ->
            settings.parallelism = new Parallelism(checked, settings.parallelism.partitions()));
  }

  /** The partitions to cut the job into, instead of a number that suits the threads. */
  public Scenario partitions(int partitions) {
    int checked = Parallelism.checkPartitions(partitions);
    return with(
        settings ->
            settings.parallelism = new Parallelism(settings.parallelism.threads(), checked));
  }

  /**
   * Runs on a cluster, with the same result. A run then throws {@link ClusterException} if that
   * fails.
   */
  public Scenario workers(Workers others) {
    return with(settings -> settings.workers = others);
  }

  private Scenario with(Consumer<Settings> change) {
    return new Scenario(nodes, Stream.concat(changes.stream(), Stream.of(change)).toList());
  }

  /** Runs a program on every rank. Interrupting the caller cancels the run. */
  public Result run(Program program) {
    return execute(() -> Executable.of(program));
  }

  /** Runs what {@code mpiexec builtin:NAME ARGUMENTS} would. */
  public Result runBuiltin(String name, String... arguments) {
    return execute(() -> Executable.builtin(name, List.of(arguments)));
  }

  private Result execute(Supplier<Executable> executable) {
    Settings settings = new Settings();
    changes.forEach(change -> change.accept(settings));
    Findings findings = new Findings();
    CapturedOutput output = new CapturedOutput();
    Optional<Allocation> allocation = Optional.empty();
    try {
      Job job = submit(settings, findings);
      allocation = Optional.of(job.allocation());
      JobRun.Order order =
          new JobRun.Order(
              job.rankMap().processes(),
              executable.get(),
              job.machine().mca().with(settings.mca, findings::warn),
              job.options().variables(),
              output,
              Horizon.OPEN);
      try (Hosts hosts = hosts(settings, findings)) {
        JobRun run =
            new JobRun(
                hosts, job, settings.directory, Optional.empty(), settings.failure, findings::warn);
        run.requireRoom(order.ranks());
        Path directory = settings.directory.orElse(Path.of("/"));
        JobRun.Ending ending =
            run.finish(
                (settings.startUp
                        ? run.start(0, directory, order, (_, _) -> {})
                        : run.launch(0, directory, order, (_, _) -> {}))
                    .orElseThrow());
        if (ending.outcome() != Outcome.COMPLETED) {
          findings.error(ending.message());
        }
        return new Result(
            ending, allocation, run.totals(), run.storage().profile(), findings, output);
      }
    } catch (BadInput refusal) {
      findings.refuse(refusal);
      return new Result(
          new JobRun.Ending(Outcome.REFUSED, 0, 1, ""),
          allocation,
          new Totals(0),
          Optional.empty(),
          findings,
          output);
    }
  }

  private static Hosts hosts(Settings settings, Findings findings) {
    return settings.workers == null
        ? new ThisJvm(settings.parallelism, Monitor.NONE)
        : new Submitter(settings.workers.hiring(), settings.parallelism, findings::warn)
            .hire(_ -> {}, () -> {});
  }

  private Job submit(Settings settings, Findings findings) {
    Machine chosen = settings.machine == null ? Machine.standard() : Machine.load(settings.machine);
    PjsubOptions pjsub = new PjsubOptions(findings);
    pjsub.add(List.of("-L", "rscgrp=" + Job.groupFor(chosen, nodes), "-L", "node=" + nodes), 0);
    pjsub.add(settings.options, 0);
    if (!settings.directory.map(Files::isDirectory).orElse(true)) {
      throw new BadInput(
          settings.directory.orElseThrow() + " is no directory. Make it before the run.");
    }
    return Job.submit(
        chosen, pjsub, settings.directory.orElse(Path.of("")), settings.scatterSeed, findings);
  }
}
