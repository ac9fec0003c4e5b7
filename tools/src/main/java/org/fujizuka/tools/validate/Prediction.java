package org.fujizuka.tools.validate;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.config.input.BadInput;
import org.jspecify.annotations.Nullable;

/** What the emulator says of a measurement. */
public record Prediction(Measurement row, double value) {
  /** Fugaku with the eager limit and the power defaults of the time of the measurements. */
  private static final String AS_MEASURED = "fugaku-seminar";

  /** Runs the rows of one series as one job. */
  public static List<Prediction> replay(List<Measurement> rows, @Nullable String machine) {
    Measurement.Series series = rows.getFirst().series();
    if (series.suite() == Suite.APPLICATIONS) {
      ApplicationReplay application = new ApplicationReplay(series);
      String output = application.run();
      return rows.stream()
          .map(row -> new Prediction(row, application.value(output, row.point())))
          .toList();
    }
    Scenario job =
        Scenario.onNodes(series.request())
            .ranks(series.ranks())
            .ranksPerNode(series.ranks() / series.nodes())
            .threads(1);
    job = job.machine(machine == null ? AS_MEASURED : machine);
    if (series.suite() != Suite.MPI) {
      StorageReplay storage = new StorageReplay(series);
      Result result = completed(series, storage.run(job));
      return rows.stream()
          .map(row -> new Prediction(row, storage.value(result, row.point())))
          .toList();
    }
    job =
        series.algorithm().equals(Measurement.Series.DEFAULT)
            ? job
            : job.mca("coll_select_alltoall_algorithm", series.algorithm());
    Result result =
        job.runBuiltin(
            "imb",
            Stream.concat(Stream.of(series.loop()), rows.stream().map(Measurement::point))
                .toArray(String[]::new));
    List<String> lines = completed(series, result).output(0).lines().toList();
    return IntStream.range(0, rows.size())
        .mapToObj(
            i -> new Prediction(rows.get(i), Double.parseDouble(lines.get(i).split(" ", -1)[2])))
        .toList();
  }

  static Result completed(Measurement.Series series, Result result) {
    if (result.outcome() != Outcome.COMPLETED) {
      throw new BadInput(
          series.title()
              + " on "
              + series.request()
              + " cannot be replayed: "
              + result.findings().getLast().message());
    }
    return result;
  }

  double ratio() {
    return value / row.value();
  }

  double percent() {
    return 100 * (ratio() - 1);
  }

  /** By how many times it is too large or too small. */
  double factor() {
    return Math.max(ratio(), 1 / ratio());
  }
}
