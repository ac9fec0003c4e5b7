package org.fujizuka.cli.validation;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.config.BadInput;
import org.jspecify.annotations.Nullable;

/** What the emulator says of a measurement. */
public record Prediction(Measurement row, double microseconds) {
  /** Runs the rows of one series as one job of {@code builtin:imb}. */
  public static List<Prediction> replay(List<Measurement> rows, @Nullable String machine) {
    Measurement.Series series = rows.getFirst().series();
    Scenario job =
        Scenario.onNodes(series.request())
            .ranks(series.ranks())
            .ranksPerNode(series.ranks() / series.nodes())
            .threads(1);
    job = machine == null ? job : job.machine(machine);
    job =
        series.algorithm().equals(Measurement.Series.DEFAULT)
            ? job
            : job.mca("coll_select_alltoall_algorithm", series.algorithm());
    Result result =
        job.runBuiltin(
            "imb",
            Stream.concat(
                    Stream.of(series.loop()), rows.stream().map(row -> Long.toString(row.bytes())))
                .toArray(String[]::new));
    if (result.outcome() != Outcome.COMPLETED) {
      throw new BadInput(
          series.title()
              + " on "
              + series.request()
              + " cannot be replayed: "
              + result.findings().getLast().message());
    }
    List<String> lines = result.output(0).lines().toList();
    return IntStream.range(0, rows.size())
        .mapToObj(
            i -> new Prediction(rows.get(i), Double.parseDouble(lines.get(i).split(" ", -1)[2])))
        .toList();
  }

  double ratio() {
    return microseconds / row.microseconds();
  }

  double percent() {
    return 100 * (ratio() - 1);
  }

  /** By how many times it is too large or too small. */
  double factor() {
    return Math.max(ratio(), 1 / ratio());
  }
}
