package org.fujizuka.cluster.internal;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.config.Area;
import org.fujizuka.config.Mca;
import org.fujizuka.config.Picos;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.Placement;
import org.fujizuka.mpi.internal.RankOutput;
import org.fujizuka.protocol.Attributes;
import org.fujizuka.protocol.LaunchResult;
import org.fujizuka.protocol.StorageOrder;
import org.fujizuka.storage.Place;
import org.fujizuka.storage.job.HostTree;
import org.fujizuka.storage.job.JobStorage;

/** A job while it runs: its launches, one after another, and their totals. */
public final class JobRun {
  /**
   * How one launch ended.
   *
   * @param exitStatus what {@code mpiexec} returns
   * @param message why it did not complete, or empty
   */
  public record Ending(Outcome outcome, long atPs, int exitStatus, String message) {
    public static Ending completed(long atPs) {
      return new Ending(Outcome.COMPLETED, atPs, 0, "");
    }

    /** Whether it stops write-back too. */
    public boolean isAtLimit() {
      return outcome == Outcome.ELAPSE_LIMIT || outcome == Outcome.NODE_FAILURE;
    }
  }

  /** What one {@code mpiexec} asks for. */
  public record Order(
      int ranks,
      Executable executable,
      Mca mca,
      Map<String, String> environment,
      RankOutput output,
      Horizon horizon) {}

  private static final int PROCESSES_TO_TRANSFER = 1_000;
  private static final Path NOWHERE = Path.of("/");

  private final Launcher launcher;
  private final Job job;
  private final JobStorage storage;
  private final Totals totals;
  private final Ending limit;
  private final Consumer<String> warnings;

  /**
   * {@code directory} is the job's, and {@code scratch} is for the temporary areas that a script
   * sees.
   */
  public JobRun(
      Hosts hosts,
      Job job,
      Optional<Path> directory,
      Optional<Path> scratch,
      Optional<NodeFailure> failure,
      Consumer<String> warnings) {
    this.warnings = warnings;
    this.job = job;
    totals = new Totals(job.allocation().block().nodes());
    storage =
        new JobStorage(
            job,
            new HostTree(directory, scratch, job.rankMap().place(1).node(0)),
            totals.storage(),
            warnings);
    limit =
        failure
            .map(each -> each.ending(job))
            .filter(ending -> ending.atPs() < job.elapsePs())
            .orElse(
                new Ending(
                    Outcome.ELAPSE_LIMIT,
                    job.elapsePs(),
                    1,
                    "the job was killed at its elapse limit of "
                        + job.elapseSeconds()
                        + " s (PJM CODE 11). Raise -L elapse."));
    launcher = new Launcher(hosts, job, limit, warnings);
  }

  /** Refuses so many ranks if their actors cannot fit the hosts' heaps. */
  public void requireRoom(int ranks) {
    launcher.requireRoom(ranks);
  }

  /**
   * A launch whose processes take their time to start, and load their program. Gives no ending if
   * the script killed it.
   */
  public Optional<Ending> start(long startPs, Path directory, Order order, Progress progress) {
    Placement placement = job.rankMap().place(order.ranks());
    long readyPs =
        Math.max(startPs, storage.clockPs())
            + job.machine().startUp().picos(placement.usedNodes().count());
    Path program = order.executable().file().orElse(null);
    if (program != null) {
      Place place = storage.placeOf(directory, program.toString());
      Ending loaded =
          errand(
              new StorageOrder.Load(
                  place.toString(),
                  Math.max(program.toFile().length(), job.machine().startUp().leastProgramBytes())),
              placement,
              readyPs);
      if (loaded.outcome() != Outcome.COMPLETED) {
        return Optional.of(loaded);
      }
      advise(place, placement, loaded.atPs() - readyPs);
      readyPs = loaded.atPs();
    }
    return launch(readyPs, directory, order, progress);
  }

  private void advise(Place program, Placement placement, long loadPs) {
    if (program.area() == Area.LOCAL && placement.usedNodes().count() > 1) {
      warnings.accept(
          "the program "
              + program
              + " is on the script's node alone, so on Fugaku the other nodes cannot start it. Run"
              + " it from the second layer, after llio_transfer.");
    } else if (placement.ranks() >= PROCESSES_TO_TRANSFER && !storage.common().contains(program)) {
      warnings.accept(
          String.format(
              Locale.ROOT,
              "%d processes took %.2f s to load %s from one SIO. Run llio_transfer on it before"
                  + " mpiexec.",
              placement.ranks(),
              Picos.toSeconds(loadPs),
              program));
    }
  }

  /** A launch whose processes start at once. Gives no ending if the script killed it. */
  public Optional<Ending> launch(long startPs, Path directory, Order order, Progress progress) {
    return run(
        new StorageOrder.Ranks(),
        job.rankMap().place(order.ranks()),
        startPs,
        directory,
        order,
        progress);
  }

  private Optional<Ending> run(
      StorageOrder.Task task,
      Placement placement,
      long startPs,
      Path directory,
      Order order,
      Progress progress) {
    Stage stage =
        new Stage(
            job.booking(limit.atPs()),
            placement,
            Math.max(startPs, storage.clockPs()),
            storage.order(task, directory),
            storage.host());
    LaunchResult result = launcher.run(stage, order, progress);
    totals.add(result.parts(), task instanceof StorageOrder.Ranks ? placement : null);
    Optional<Ending> ending = launcher.ending(result, order.ranks());
    storage.absorb(
        result.parts().stream()
            .sorted(Comparator.comparingInt(LaunchResult.Part::firstNode))
            .flatMap(part -> part.remains().stream())
            .toList(),
        ending.filter(each -> !each.isAtLimit()).map(Ending::atPs).orElse(result.nowPs()),
        ending.filter(Ending::isAtLimit).isPresent());
    return ending;
  }

  /** A launch of storage actors alone. */
  private Ending errand(StorageOrder.Task task, Placement placement, long startPs) {
    Order order =
        new Order(
            placement.ranks(),
            Executable.NONE,
            job.machine().mca(),
            Map.of(),
            new Silence(),
            Horizon.OPEN);
    return run(task, placement, startPs, NOWHERE, order, (_, _) -> {}).orElseThrow();
  }

  /** Copies common files to every SIO. */
  public Ending spread(List<Attributes> files, long startPs) {
    return files.isEmpty()
        ? Ending.completed(startPs)
        : errand(new StorageOrder.Spread(files), job.rankMap().place(1), startPs);
  }

  /**
   * Ends the job's LLIO. Write-back goes on until it is done or the job reaches its limit.
   *
   * @return the ending given, at a later time, or that at the limit
   */
  public Ending finish(Ending last) {
    Ending ending = last;
    boolean counts =
        last.isAtLimit() || last.outcome() == Outcome.COMPLETED || last.outcome() == Outcome.FAILED;
    if (counts && !(last.isAtLimit() && storage.isAtLimit()) && storage.isDirty()) {
      Ending drained = errand(new StorageOrder.Drain(), job.rankMap().place(1), last.atPs());
      ending =
          drained.isAtLimit()
              ? drained
              : new Ending(last.outcome(), drained.atPs(), last.exitStatus(), last.message());
    }
    storage.close(ending.isAtLimit());
    Set<String> lost = totals.storage().lost().keySet();
    if (!lost.isEmpty()) {
      warnings.accept(
          "write-back stopped with the job, so these files are incomplete: "
              + JobStorage.some(lost)
              + ". Write them sooner, and sync or close them"
              + (job.llio().asyncClose() ? " with async-close=off." : "."));
    }
    return ending;
  }

  /** The ending of a job that is still running at its elapse limit, or when its node fails. */
  public Ending limit() {
    return limit;
  }

  public JobStorage storage() {
    return storage;
  }

  public Totals totals() {
    return totals;
  }

  /** For an errand, which has no rank to print. */
  private static final class Silence implements RankOutput {
    @Override
    public void write(int rank, boolean error, byte[] bytes, int offset, int length) {}

    @Override
    public void discard() {}
  }
}
