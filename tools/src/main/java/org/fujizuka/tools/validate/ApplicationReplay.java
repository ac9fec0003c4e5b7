package org.fujizuka.tools.validate;

import java.util.regex.Pattern;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;

/** The job of a series of Seism3D's rows, on K, or of ACP's, on Fugaku. */
final class ApplicationReplay {
  private static final int PUBLISHED_STEPS = 200;
  private static final double PUBLISHED_PROCESSES = 1e6;

  /** The first step opens the connections. The next two show the steady rate. */
  private static final int STEPS = 3;

  private static final String BASE_GRID = "4x4";

  private final Measurement.Series series;

  ApplicationReplay(Measurement.Series series) {
    this.series = series;
  }

  private boolean isAcp() {
    return series.benchmark().equals("acp");
  }

  double estimatedEvents() {
    return series.ranks() * (isAcp() ? 400.0 : 1_000.0 * STEPS);
  }

  /** Returns what rank 0 printed. */
  String run() {
    return isAcp()
        ? output(
            Scenario.onNodes(series.request())
                .ranksPerNode(series.ranks() / series.nodes())
                .runBuiltin("acp", series.algorithm(), "1024"))
        : seism3d(series.request());
  }

  private String seism3d(String grid) {
    Scenario job = Scenario.onNodes(grid).machine("k");
    return output(
        (series.algorithm().equals("one-tni") ? job.mca("common_tofu_max_tnis", "1") : job)
            .runBuiltin(
                "seism3d",
                ("--steps " + STEPS + (series.algorithm().equals("tuned") ? " --tuned" : ""))
                    .split(" ", -1)));
  }

  private String output(Result result) {
    return Prediction.completed(series, result).output(0);
  }

  double value(String output, String figure) {
    return switch (figure) {
      case "master" -> sum(output, "master: (\\S+)") * PUBLISHED_PROCESSES / series.ranks();
      case "total" -> sum(output, "list, (\\S+)") * PUBLISHED_PROCESSES / series.ranks();
      case "PFLOPS" -> sum(output, "^rate (\\S+)");
      case "peak" -> sum(output, "^whole.* (\\S+)$");
      case "scaling" -> value(seism3d(BASE_GRID), "whole") / value(output, "whole");
      case "halos" -> seconds(output, ". .*halo");
      case "Waitall", "post" -> seconds(output, "d .*" + figure);
      default -> seconds(output, figure + "\\b");
    };
  }

  private static double seconds(String output, String rows) {
    return sum(output, "^" + rows + ".*? (\\d+\\.\\d+)") * PUBLISHED_STEPS / STEPS;
  }

  private static double sum(String output, String pattern) {
    return Pattern.compile(pattern, Pattern.MULTILINE)
        .matcher(output)
        .results()
        .mapToDouble(found -> Double.parseDouble(found.group(1)))
        .sum();
  }
}
