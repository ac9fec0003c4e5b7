package org.fujizuka.tools.validate;

import java.util.List;
import java.util.regex.Pattern;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;

/** Replays Seism3D on K, or ACP on Fugaku. Each point names a figure of the paper. */
record ApplicationReplay(Series series) implements Replay {
  private static final int PUBLISHED_STEPS = 200;
  private static final double PUBLISHED_PROCESSES = 1e6;

  /** The first step opens the connections. The next two show the steady rate. */
  private static final int STEPS = 3;

  private static final String BASE_GRID = "4x4";

  private boolean isAcp() {
    return series.benchmark().equals("acp");
  }

  @Override
  public String unit(String point) {
    return switch (point) {
      case "master", "total" -> "MB";
      case "PFLOPS" -> "PFLOPS";
      case "peak" -> "%";
      case "scaling" -> "";
      default -> "s";
    };
  }

  @Override
  public double estimatedEvents(String point) {
    return series.ranks() * (isAcp() ? 400.0 : 1_000.0 * STEPS);
  }

  /** An application runs on the machine of its paper, so {@code machine} is not used. */
  @Override
  public List<Double> predict(List<String> points, String machine) {
    String output = run();
    return points.stream().map(figure -> value(output, figure)).toList();
  }

  /** Returns what rank 0 printed. */
  private String run() {
    return isAcp()
        ? output(
            Scenario.onNodes(series.request())
                .ranksPerNode(series.ranks() / series.nodes())
                .runBuiltin("acp", series.variant(), "1024"))
        : seism3d(series.request());
  }

  private String seism3d(String grid) {
    Scenario job = Scenario.onNodes(grid).machine("k");
    return output(
        (series.variant().equals("one-tni") ? job.mca("common_tofu_max_tnis", "1") : job)
            .runBuiltin(
                "seism3d",
                ("--steps " + STEPS + (series.variant().equals("tuned") ? " --tuned" : ""))
                    .split(" ", -1)));
  }

  private String output(Result result) {
    return Replay.requireCompleted(series, result).output(0);
  }

  private double value(String output, String figure) {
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
