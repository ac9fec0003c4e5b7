package org.fujizuka.tools.validate;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.fujizuka.config.Machine;
import org.fujizuka.mpi.internal.collective.selection.Algorithms;
import org.fujizuka.tools.internal.Refusals;

/**
 * Replays published measurements, as {@code fujizuka validate} does. Immutable; each setting
 * returns a new validation.
 *
 * {@snippet :
 * SuiteResult mpi = Validation.published().only("PingPong").run(Suite.MPI);
 * double percent = mpi.errors().medianPercent();
 * }
 */
public final class Validation {
  /** Fugaku with the eager limit and the power defaults of the time of the measurements. */
  private static final String MEASURED_MACHINE = "fugaku-seminar";

  // A row that is estimated at more events than these is left out.
  private static final double QUICK_MPI_EVENTS = 2e6;
  private static final double QUICK_OTHER_EVENTS = 1e7;
  private static final double SLOW_EVENTS = 2e8;

  private final List<Measurement> rows;
  private final String machine;
  private final boolean slowRows;

  private Validation(List<Measurement> rows, String machine, boolean slowRows) {
    this.rows = rows;
    this.machine = machine;
    this.slowRows = slowRows;
  }

  /** All published rows, on the machines that they were measured on. */
  public static Validation published() {
    return new Validation(PublishedData.read(), MEASURED_MACHINE, false);
  }

  /**
   * Keeps some of the rows. A word is a suite, a benchmark or a {@link Measurement#title}, and a
   * row is kept if it has one of those. {@code fitted} or {@code test} narrows that further.
   *
   * @throws IllegalArgumentException for a word that no row has
   */
  public Validation only(String... words) {
    Set<String> uses = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String word : words) {
      if (word.matches("(?i)fitted|test")) {
        uses.add(word);
      } else if (rows.stream()
          .anyMatch(row -> row.series().names().anyMatch(word::equalsIgnoreCase))) {
        names.add(word);
      } else {
        throw new IllegalArgumentException(
            "No measurement is of '"
                + word
                + "'. Choose from: fitted, test, mpi, storage, applications, processor, "
                + rows.stream()
                    .map(Measurement::benchmark)
                    .distinct()
                    .collect(Collectors.joining(", ")));
      }
    }
    return new Validation(
        rows.stream()
            .filter(row -> uses.isEmpty() || uses.contains(row.series().use()))
            .filter(row -> names.isEmpty() || row.series().names().anyMatch(names::contains))
            .toList(),
        machine,
        slowRows);
  }

  /** Also replays the rows that take long. The largest of MPI and storage are still left out. */
  public Validation withSlowRows() {
    return new Validation(rows, machine, true);
  }

  /**
   * Replays Fugaku's rows on another machine, such as a file that extends {@code fugaku-seminar}
   * with other constants. The applications keep their machines.
   *
   * @throws IllegalArgumentException if that machine cannot be loaded
   */
  public Validation machine(String presetOrFile) {
    var _ = Refusals.asIllegalArgument(() -> Machine.load(presetOrFile, Algorithms.ALL));
    return new Validation(rows, presetOrFile, slowRows);
  }

  /** Whether the machine is a Fugaku. On another, the errors only show how that differs. */
  public boolean isOnFugaku() {
    return Machine.load(machine, Algorithms.ALL).title().equals(Machine.standard().title());
  }

  /** The chosen rows, those that a run would leave out included. */
  public List<Measurement> measurements() {
    return rows;
  }

  /** The suites that have a chosen row, in their order. */
  public List<Suite> suites() {
    return rows.stream().map(Measurement::suite).distinct().sorted().toList();
  }

  /** Replays every suite that has a chosen row. */
  public List<SuiteResult> run() {
    return suites().stream().map(this::run).toList();
  }

  /** Replays the chosen rows of one suite. */
  public SuiteResult run(Suite suite) {
    return run(suite, _ -> {});
  }

  /**
   * Replays the chosen rows of one suite, with a job on each core. Interrupting the caller cancels
   * the jobs.
   *
   * @param listener gets the rows in their order as they are ready, on the caller's thread
   * @throws IllegalArgumentException if a job does not complete on the chosen machine
   */
  public SuiteResult run(Suite suite, Consumer<Prediction> listener) {
    double limit = eventLimit(suite);
    List<Measurement> chosen = rows.stream().filter(row -> row.suite() == suite).toList();
    List<Measurement> replayed =
        chosen.stream().filter(row -> row.estimatedEvents() <= limit).toList();
    boolean oneAtATime = replayed.stream().anyMatch(row -> row.estimatedEvents() > SLOW_EVENTS);
    Map<String, String> buildFailures = new LinkedHashMap<>();
    List<Prediction> predictions =
        Refusals.asIllegalArgument(
            () -> ReplayPool.run(replayed, machine, oneAtATime, listener, buildFailures::put));
    return new SuiteResult(
        suite,
        predictions,
        buildFailures,
        chosen.stream().filter(row -> row.estimatedEvents() > limit).toList(),
        limit);
  }

  private double eventLimit(Suite suite) {
    if (slowRows) {
      return suite == Suite.APPLICATIONS ? Double.MAX_VALUE : SLOW_EVENTS;
    }
    return suite == Suite.MPI ? QUICK_MPI_EVENTS : QUICK_OTHER_EVENTS;
  }
}
