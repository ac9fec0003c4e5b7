package org.fujizuka.cli;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.tools.validate.Measurement;
import org.fujizuka.tools.validate.Prediction;
import org.fujizuka.tools.validate.Suite;
import org.fujizuka.tools.validate.ValidationText;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code fujizuka validate}: prints predicted against measured times. */
@Command(
    name = "validate",
    description = "Replay published measurements, and print predicted against measured.",
    sortOptions = false,
    footer = {"", "Example: fujizuka validate --only PingPong"})
final class ValidateCommand implements Runnable {
  private static final double QUICK_EVENTS = 2e6;
  private static final double QUICK_STORAGE_EVENTS = 1e7;
  private static final double ALL_EVENTS = 2e8;

  /** The heap that the largest of the jobs needs. */
  private static final long JOB_BYTES = 2L << 30;

  @Option(
      names = "--all",
      description =
          "Also replay the rows that take long. The largest of MPI and storage are still left out.")
  boolean all;

  @Option(
      names = "--only",
      paramLabel = "WORD",
      split = ",",
      description =
          "Only these benchmarks, such as 'Bcast' or 'storage', or only the 'fitted' or the 'test'"
              + " rows.")
  List<String> only = new ArrayList<>();

  @Option(
      names = "--machine",
      paramLabel = "PRESET|FILE",
      description =
          "A file that extends Fugaku, to replay Fugaku's rows on. Applications keep their"
              + " machines.")
  @Nullable String machine;

  @Override
  public void run() {
    if (machine != null && !Machine.load(machine).title().equals(Machine.standard().title())) {
      Terminal.complain(
          "these measurements are Fugaku's, so the errors on "
              + machine
              + " only show how it differs.");
    }
    Map<Suite, List<Measurement>> suites =
        chosen().stream()
            .collect(
                Collectors.groupingBy(
                    row -> row.series().suite(), TreeMap::new, Collectors.toList()));
    suites.forEach(
        (suite, rows) -> {
          if (suites.size() > 1) {
            Terminal.say("\n== " + suite.word() + " ==");
          }
          validate(rows);
        });
  }

  private void validate(List<Measurement> rows) {
    Suite suite = rows.getFirst().series().suite();
    double mostEvents =
        !all
            ? (suite == Suite.MPI ? QUICK_EVENTS : QUICK_STORAGE_EVENTS)
            : suite == Suite.APPLICATIONS ? Double.MAX_VALUE : ALL_EVENTS;
    Map<Boolean, List<Measurement>> affordable =
        rows.stream()
            .collect(Collectors.partitioningBy(row -> row.estimatedEvents() <= mostEvents));
    List<Measurement> leftOut = requireNonNull(affordable.get(false));
    List<Prediction> predictions = replay(requireNonNull(affordable.get(true)));
    if (!leftOut.isEmpty()) {
      Terminal.say(
          String.format(
              Locale.ROOT,
              "%nLeft out, each estimated at over %,.0f events: %d rows",
              mostEvents,
              leftOut.size()));
      ValidationText.leftOut(leftOut).forEach(Terminal::say);
    }
    if (!predictions.isEmpty()) {
      Terminal.say("\nThe worst rows:");
      ValidationText.worst(predictions).forEach(Terminal::say);
      Terminal.say("");
      ValidationText.summary(predictions).forEach(Terminal::say);
    }
  }

  private List<Measurement> chosen() {
    List<Measurement> rows = Measurement.published();
    Set<String> uses = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Set<String> benchmarks = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String word : only) {
      if (rows.stream().anyMatch(row -> row.series().use().equalsIgnoreCase(word))) {
        uses.add(word);
      } else if (rows.stream()
          .anyMatch(row -> row.series().names().anyMatch(word::equalsIgnoreCase))) {
        benchmarks.add(word);
      } else {
        throw new Usage(
            "No measurement is of '"
                + word
                + "'. Choose from: fitted, test, mpi, storage, applications, "
                + rows.stream()
                    .map(row -> row.series().benchmark())
                    .distinct()
                    .collect(Collectors.joining(", ")));
      }
    }
    return rows.stream()
        .filter(
            row ->
                (uses.isEmpty() || uses.contains(row.series().use()))
                    && (benchmarks.isEmpty()
                        || row.series().names().anyMatch(benchmarks::contains)))
        .toList();
  }

  /** Runs a job on each core, and prints the rows in their order as they come. */
  private List<Prediction> replay(List<Measurement> rows) {
    Runtime host = Runtime.getRuntime();
    ExecutorService pool =
        Executors.newFixedThreadPool(
            rows.stream().anyMatch(row -> row.estimatedEvents() > ALL_EVENTS)
                ? 1
                : Math.clamp(host.maxMemory() / JOB_BYTES, 1, host.availableProcessors()));
    List<CompletableFuture<List<Prediction>>> jobs =
        Measurement.bySeries(rows).values().stream()
            .map(
                series ->
                    CompletableFuture.supplyAsync(() -> Prediction.replay(series, machine), pool))
            .toList();
    List<Prediction> predictions = new ArrayList<>();
    try {
      for (CompletableFuture<List<Prediction>> job : jobs) {
        List<Prediction> series = job.join();
        if (predictions.isEmpty()) {
          Terminal.say(ValidationText.header(rows.getFirst().series().suite()));
        }
        series.stream().map(ValidationText::row).forEach(Terminal::say);
        predictions.addAll(series);
      }
      return predictions;
    } catch (CompletionException failed) {
      if (failed.getCause() instanceof Error error) {
        throw error;
      }
      throw failed.getCause() instanceof BadInput refusal ? refusal : failed;
    } finally {
      pool.shutdownNow();
    }
  }
}
