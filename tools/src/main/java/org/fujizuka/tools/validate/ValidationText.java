package org.fujizuka.tools.validate;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The lines that {@code fujizuka validate} prints. */
public final class ValidationText {

  private static final int WORST_LISTED = 10;

  private ValidationText() {}

  public static String header(Suite suite) {
    String unit = suite == Suite.MPI ? "/us" : "";
    return String.format(
        Locale.ROOT,
        "%-6s %-27s %5s %6s %8s %12s %12s %8s",
        "use",
        "benchmark",
        "nodes",
        "ranks",
        suite == Suite.MPI ? "bytes" : "of",
        "measured" + unit,
        "predicted" + unit,
        "error/%");
  }

  public static String row(Prediction prediction) {
    Measurement row = prediction.row();
    Measurement.Series series = row.series();
    return String.format(
        Locale.ROOT,
        series.suite() == Suite.APPLICATIONS
            ? "%-6s %-26s %6d %6d %8s %12.3f %12.3f %+8.1f%s"
            : "%-6s %-27s %5d %6d %8s %12.2f %12.2f %+8.1f%s",
        series.use(),
        series.title(),
        series.nodes(),
        series.ranks(),
        row.point(),
        row.value(),
        prediction.value(),
        prediction.percent(),
        switch (series.suite()) {
          case MPI -> "";
          case STORAGE, START_UP -> " in " + new StorageReplay(series).unit();
          case APPLICATIONS ->
              String.format(
                  Locale.ROOT,
                  " %s within %.0f %%",
                  Math.abs(prediction.percent()) <= row.tolerance() ? "met" : "MISSED, not",
                  row.tolerance());
        });
  }

  public static List<String> leftOut(List<Measurement> rows) {
    return Measurement.bySeries(rows).entrySet().stream()
        .map(
            each ->
                "  "
                    + each.getKey().title()
                    + " on "
                    + each.getKey().nodes()
                    + " nodes ("
                    + each.getKey().use()
                    + (each.getKey().suite() == Suite.MPI ? "), bytes: " : "): ")
                    + each.getValue().stream()
                        .map(Measurement::point)
                        .distinct()
                        .collect(Collectors.joining(" ")))
        .toList();
  }

  public static List<String> worst(List<Prediction> all) {
    return all.stream()
        .sorted(Comparator.comparingDouble(Prediction::factor).reversed())
        .limit(WORST_LISTED)
        .map(ValidationText::row)
        .toList();
  }

  /** The error of each benchmark, and then of all, with fitted and test rows apart. */
  public static List<String> summary(List<Prediction> all) {
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "%-6s %-27s %5s %15s %12s %13s",
            "use",
            "benchmark",
            "rows",
            "median error/%",
            "within 2x/%",
            "worst factor"));
    Map<String, List<Prediction>> byUse = groups(all, Measurement.Series::use);
    byUse.forEach(
        (use, rows) ->
            groups(rows, Measurement.Series::title)
                .forEach((title, some) -> lines.add(errors(use, title, some))));
    byUse.forEach((use, rows) -> lines.add(errors(use, "all", rows)));
    lines.add(errors("both", "all", all));
    return lines;
  }

  private static Map<String, List<Prediction>> groups(
      List<Prediction> all, Function<Measurement.Series, String> key) {
    return all.stream()
        .collect(
            Collectors.groupingBy(
                each -> key.apply(each.row().series()), LinkedHashMap::new, Collectors.toList()));
  }

  private static String errors(String use, String title, List<Prediction> rows) {
    double[] errors =
        rows.stream().mapToDouble(each -> Math.abs(each.percent())).sorted().toArray();
    return String.format(
        Locale.ROOT,
        "%-6s %-27s %5d %15.1f %12.1f %13.2f",
        use,
        title,
        rows.size(),
        (errors[(errors.length - 1) / 2] + errors[errors.length / 2]) / 2,
        100.0 * rows.stream().filter(each -> each.factor() <= 2).count() / rows.size(),
        rows.stream().mapToDouble(Prediction::factor).max().orElseThrow());
  }
}
