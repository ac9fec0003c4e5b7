package org.fujizuka.tools.validate;

import java.util.List;
import java.util.regex.Pattern;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;

/** The job of a series of {@code ior}, {@code mdtest} or start-up rows. */
final class StorageReplay {
  private static final String PER_SIO = "-per-sio";
  private static final int REQUESTS_PER_RANK = 2 * 64;
  private static final int FILES_PER_RANK = 25;

  /** As in the measured machine, by which its figures were divided. */
  private static final double NODES_PER_SIO = 16;

  private final Measurement.Series series;
  private final String area;

  StorageReplay(Measurement.Series series) {
    this.series = series;
    area = series.algorithm().replace(PER_SIO, "");
  }

  String unit() {
    return switch (series.benchmark()) {
      case "ior" -> isPerSio() ? "MB/s/SIO" : "GB/s";
      case "mdtest" -> "ops/s";
      default -> "s";
    };
  }

  private boolean isPerSio() {
    return series.algorithm().endsWith(PER_SIO);
  }

  /** A striped request becomes eight, which go further. */
  double estimatedEvents() {
    return (double) series.ranks()
        * switch (series.benchmark()) {
          case "ior" ->
              REQUESTS_PER_RANK * (area.equals("local") ? 25 : area.equals("2ndfs") ? 50 : 250);
          case "mdtest" -> FILES_PER_RANK * 125;
          default -> 300;
        };
  }

  Result run(Scenario job) {
    Scenario sized =
        job.pjsub(
            "--llio",
            "localtmp-size=20Gi,sharedtmp-size=20Gi,async-close="
                + (area.equals("async") ? "on" : "off"));
    String path =
        (List.of("local", "share", "2ndfs").contains(area) ? "/" + area + "/" : "") + "test";
    String flags = isPerSio() || area.equals("async") ? "" : " -e -B";
    return switch (series.benchmark()) {
      case "ior" ->
          sized.runBuiltin("ior", ("-a POSIX -b 1g -t 16m -F -o " + path + flags).split(" ", -1));
      case "mdtest" ->
          sized.runBuiltin("mdtest", ("-F -u -n " + FILES_PER_RANK + " -d " + path).split(" ", -1));
      default -> job.withStartUp().run(mpi -> {});
    };
  }

  double value(Result result, String operation) {
    return switch (series.benchmark()) {
      case "ior" ->
          number(result, "(?i)Max " + operation + ".*\\((\\S+)")
              / (isPerSio() ? series.nodes() / NODES_PER_SIO : 1e3);
      case "mdtest" -> number(result, "File " + operation.substring(0, 4) + "\\w* *: *(\\S+)");
      default -> result.seconds();
    };
  }

  private static double number(Result result, String pattern) {
    return Double.parseDouble(
        Pattern.compile(pattern)
            .matcher(result.output(0))
            .results()
            .findFirst()
            .orElseThrow()
            .group(1));
  }
}
