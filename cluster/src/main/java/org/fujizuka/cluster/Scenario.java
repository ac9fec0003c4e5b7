package org.fujizuka.cluster;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.fujizuka.runtime.hosts.Parallelism;
import org.fujizuka.runtime.job.NodeFailure;
import org.fujizuka.runtime.launch.Executable;
import org.fujizuka.runtime.launch.MpiBody;

/**
 * A job described in Java: with no script. Immutable; each setting returns a new scenario. A job
 * that PJM would refuse gives a result, not an exception.
 *
 * {@snippet :
 * Result result = Scenario.onNodes("4x6x4:torus").ranksPerNode(4).run(mpi -> mpi.compute(1e-3));
 * }
 */
public final class Scenario {

  private final List<Consumer<Settings>> changes;

  private Scenario(List<Consumer<Settings>> changes) {
    this.changes = changes;
  }

  /**
   * A job on these nodes, written as after {@code -L node=}, with one rank on each. Its resource
   * group is the first that takes so many nodes.
   */
  public static Scenario onNodes(String nodes) {
    return new Scenario(List.of(settings -> settings.nodes = nodes));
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

  /** {@code fugaku}, {@code k}, {@code angara}, or the path of a file that extends one of them. */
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
   * Takes a node down at a virtual time. The job's own count from 0, and one of those ends it and
   * its write-back. Its idle neighbours follow.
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
    return new Scenario(Stream.concat(changes.stream(), Stream.of(change)).toList());
  }

  /** Runs a program on every rank. Interrupting the caller cancels the run. */
  public Result run(Program program) {
    return runTogether(List.of(submit(program))).getFirst();
  }

  /** Runs what {@code mpiexec builtin:NAME ARGUMENTS} would. */
  public Result runBuiltin(String name, String... arguments) {
    return runTogether(List.of(submitBuiltin(name, arguments))).getFirst();
  }

  /** This job with a program, for {@link #runTogether}. */
  public Submission submit(Program program) {
    return new Submission(
        this,
        program.getClass(),
        () -> Executable.of(new MpiBody(program::run, program.getClass().getNestHost())));
  }

  public Submission submitBuiltin(String name, String... arguments) {
    List<String> words = List.of(arguments);
    return new Submission(this, Program.class, () -> Executable.builtin(name, words));
  }

  /**
   * Queues jobs on one machine, where they share links and SIOs. The machine, the failing node, the
   * scattering, the threads and the workers are those of the first.
   */
  public static List<Result> runTogether(List<Submission> jobs) {
    return jobs.isEmpty() ? List.of() : ScenarioRun.runAll(jobs);
  }

  Settings settings() {
    Settings settings = new Settings();
    changes.forEach(change -> change.accept(settings));
    return settings;
  }
}
