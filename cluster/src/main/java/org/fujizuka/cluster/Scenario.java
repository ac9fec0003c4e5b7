package org.fujizuka.cluster;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.fujizuka.cluster.internal.Executable;
import org.fujizuka.cluster.internal.Horizon;
import org.fujizuka.cluster.internal.Hosts;
import org.fujizuka.cluster.internal.JobRun;
import org.fujizuka.cluster.internal.Monitor;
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
 * A job described in Java: no script, and no files. Immutable; each setting returns a new scenario.
 * A job that PJM would refuse gives a result, not an exception.
 *
 * {@snippet :
 * Result result = Scenario.onNodes("4x6x4:torus").ranksPerNode(4).run(mpi -> mpi.compute(1e-3));
 * }
 */
public final class Scenario {
  private final String nodes;
  private final List<String> options;
  private final Map<String, String> mca;
  private final @Nullable String machine;
  private final Parallelism parallelism;
  private final @Nullable Workers workers;
  private final OptionalLong scatterSeed;

  private Scenario(
      String nodes,
      List<String> options,
      Map<String, String> mca,
      @Nullable String machine,
      Parallelism parallelism,
      @Nullable Workers workers,
      OptionalLong scatterSeed) {
    this.nodes = nodes;
    this.options = options;
    this.mca = mca;
    this.machine = machine;
    this.parallelism = parallelism;
    this.workers = workers;
    this.scatterSeed = scatterSeed;
  }

  /**
   * A job on these nodes, written as after {@code -L node=}, with one rank on each. Its resource
   * group is the first that takes so many nodes.
   */
  public static Scenario onNodes(String nodes) {
    return new Scenario(
        nodes, List.of(), Map.of(), null, new Parallelism(0, 0), null, OptionalLong.empty());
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

  /** Any {@code -L} or {@code --mpi} options, word by word as on {@code pjsub}'s command line. */
  public Scenario pjsub(String... words) {
    List<String> more = Stream.concat(options.stream(), Arrays.stream(words)).toList();
    return new Scenario(nodes, more, mca, machine, parallelism, workers, scatterSeed);
  }

  /** {@code mpiexec -mca NAME VALUE}. */
  public Scenario mca(String name, String value) {
    Map<String, String> more = new TreeMap<>(mca);
    more.put(name, value);
    return new Scenario(nodes, options, more, machine, parallelism, workers, scatterSeed);
  }

  /** A preset's name, or the path of a file of changes to the Fugaku preset. */
  public Scenario machine(String presetOrFile) {
    return new Scenario(nodes, options, mca, presetOrFile, parallelism, workers, scatterSeed);
  }

  /** Spreads a {@code noncont} job's nodes at random, as on a busy machine. */
  public Scenario scatter(long seed) {
    return new Scenario(nodes, options, mca, machine, parallelism, workers, OptionalLong.of(seed));
  }

  /** The threads to emulate with in each JVM, instead of a number that suits the job. */
  public Scenario threads(int threads) {
    return with(new Parallelism(Parallelism.checkThreads(threads), parallelism.partitions()));
  }

  /** The partitions to cut the job into, instead of a number that suits the threads. */
  public Scenario partitions(int partitions) {
    return with(new Parallelism(parallelism.threads(), Parallelism.checkPartitions(partitions)));
  }

  /**
   * Runs on a cluster, with the same result. A run then throws {@link ClusterException} if that
   * fails.
   */
  public Scenario workers(Workers others) {
    return new Scenario(nodes, options, mca, machine, parallelism, others, scatterSeed);
  }

  private Scenario with(Parallelism other) {
    return new Scenario(nodes, options, mca, machine, other, workers, scatterSeed);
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
    Findings findings = new Findings();
    CapturedOutput output = new CapturedOutput();
    Optional<Allocation> allocation = Optional.empty();
    try {
      Job job = submit(findings);
      allocation = Optional.of(job.allocation());
      JobRun.Order order =
          new JobRun.Order(
              job.rankMap().processes(),
              executable.get(),
              job.machine().mca().with(mca, findings::warn),
              job.options().variables(),
              output,
              Horizon.OPEN);
      try (Hosts hosts = hosts(findings)) {
        JobRun run = new JobRun(hosts, job, findings::warn);
        run.requireRoom(order.ranks());
        JobRun.Ending ending = run.launch(0, order, (_, _) -> {}).orElseThrow();
        if (ending.outcome() != Outcome.COMPLETED) {
          findings.error(ending.message());
        }
        return new Result(
            ending.outcome(), ending.atPs(), allocation, run.totals(), findings, output);
      }
    } catch (BadInput refusal) {
      findings.refuse(refusal);
      return new Result(Outcome.REFUSED, 0, allocation, new Totals(0), findings, output);
    }
  }

  private Hosts hosts(Findings findings) {
    return workers == null
        ? new ThisJvm(parallelism, Monitor.NONE)
        : new Submitter(workers.hiring(), parallelism, findings::warn).hire(_ -> {}, () -> {});
  }

  private Job submit(Findings findings) {
    Machine chosen = machine == null ? Machine.standard() : Machine.load(machine);
    PjsubOptions pjsub = new PjsubOptions(findings);
    pjsub.add(List.of("-L", "rscgrp=" + Job.groupFor(chosen, nodes), "-L", "node=" + nodes), 0);
    pjsub.add(options, 0);
    return Job.submit(chosen, pjsub, Path.of(""), scatterSeed, findings);
  }
}
