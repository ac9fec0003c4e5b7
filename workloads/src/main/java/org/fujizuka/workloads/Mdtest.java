package org.fujizuka.workloads;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.fujizuka.mpi.FileMode;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.Storage;
import org.fujizuka.mpi.StorageException;

/** {@code builtin:mdtest}: the mdtest benchmark's phases on empty files. */
final class Mdtest {
  private static final String USAGE =
      "mdtest -n FILES [-d DIRECTORY] [-i REPEATS] [-u] [-F] [-C] [-T] [-r]";

  private final Mpi mpi;
  private final Storage storage;
  private final Flags flags;
  private final long files;
  private final long repeats;
  private final String top;
  private final String directory;
  private final Map<String, List<Double>> rates = new LinkedHashMap<>();

  private Mdtest(Mpi mpi, Flags flags) {
    this.mpi = mpi;
    this.flags = flags;
    storage = mpi.storage();
    files = flags.number("-n", 0, 1 << 24);
    repeats = flags.number("-i", 1, 1 << 16);
    top = flags.text("-d", "out");
    directory = top + "/mdtest_tree." + (flags.has("-u") ? mpi.world().rank() : 0);
  }

  static void main(List<String> arguments) {
    Benchmarks.run(
        USAGE,
        mpi ->
            new Mdtest(
                    mpi,
                    new Flags(
                        arguments,
                        List.of("-u", "-F", "-C", "-T", "-r"),
                        List.of("-n", "-d", "-i")))
                ::run);
  }

  private boolean has(String phase) {
    return flags.has(phase) || Stream.of("-C", "-T", "-r").noneMatch(flags::has);
  }

  private void run() {
    tolerate("EEXIST", () -> storage.makeDirectory(top));
    tolerate("EEXIST", () -> storage.makeDirectory(directory));
    for (long repeat = 0; repeat < repeats; repeat++) {
      if (!flags.has("-F")) {
        measure("-C", "Directory creation", "/dir.", storage::makeDirectory);
        measure("-T", "Directory stat", "/dir.", storage::exists);
        measure("-r", "Directory removal", "/dir.", storage::removeDirectory);
      }
      measure("-C", "File creation", "/file.", path -> storage.open(path, FileMode.CREATE).close());
      measure("-T", "File stat", "/file.", storage::size);
      measure("-r", "File removal", "/file.", storage::delete);
    }
    if (has("-r")) {
      tolerate("ENOENT", () -> storage.removeDirectory(directory));
    }
    if (mpi.world().rank() == 0) {
      System.out.printf(
          Locale.ROOT,
          "SUMMARY rate: (of %d iterations)%n   %-26s %16s %16s %16s %16s%n",
          repeats,
          "Operation",
          "Max",
          "Min",
          "Mean",
          "Std Dev");
      rates.forEach(Mdtest::report);
    }
  }

  /** Ranks that share a directory all try, since in {@code /local} each node has its own. */
  private static void tolerate(String error, Runnable step) {
    try {
      step.run();
    } catch (StorageException failed) {
      if (!failed.error().equals(error)) {
        throw failed;
      }
    }
  }

  private void measure(String phase, String title, String prefix, Consumer<String> operation) {
    if (has(phase)) {
      double seconds =
          Benchmarks.time(
              mpi,
              () ->
                  LongStream.range(0, files)
                      .forEach(
                          item ->
                              operation.accept(
                                  directory
                                      + prefix
                                      + "mdtest."
                                      + mpi.world().rank()
                                      + "."
                                      + item)));
      rates
          .computeIfAbsent(title, _ -> new ArrayList<>())
          .add(files * mpi.world().size() / seconds);
    }
  }

  private static void report(String title, List<Double> each) {
    DoubleSummaryStatistics all = each.stream().mapToDouble(rate -> rate).summaryStatistics();
    double variance =
        each.stream().mapToDouble(rate -> Math.pow(rate - all.getAverage(), 2)).sum() / each.size();
    System.out.printf(
        Locale.ROOT,
        "   %-25s: %16.3f %16.3f %16.3f %16.3f%n",
        title,
        all.getMax(),
        all.getMin(),
        all.getAverage(),
        Math.sqrt(variance));
  }
}
