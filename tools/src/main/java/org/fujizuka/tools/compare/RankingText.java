package org.fujizuka.tools.compare;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.fujizuka.cluster.Finding;
import org.fujizuka.config.units.Figures;
import org.fujizuka.config.units.Sizes;
import org.fujizuka.tools.report.internal.ComparisonView;

/** Lays a ranking out as a table, as CSV and for the report. */
final class RankingText {
  private static final List<String> CSV_COLUMNS =
      List.of(
          "status",
          "seconds",
          "least_seconds",
          "most_seconds",
          "program_seconds",
          "charged_nodes",
          "node_hours",
          "node_memory_bytes",
          "time_rank",
          "node_hours_rank",
          "memory_rank",
          "runs",
          "estimate",
          "first_job",
          "findings",
          "energy_joules",
          "node_watts",
          "energy_rank",
          "reason");

  private RankingText() {}

  /** The header, and then the rows. */
  private static List<List<String>> cells(Ranking ranking) {
    boolean ranges = ranking.rows().stream().anyMatch(row -> row.runs() > 1);
    List<List<String>> lines = new ArrayList<>();
    lines.add(
        join(
            ranking.names(),
            Stream.of(
                "time/s",
                "range/s",
                "programs/s",
                "node-hours",
                "memory/node",
                "energy",
                "W/node",
                "job",
                "status"),
            ranges));
    for (VariantResult row : ranking.rows()) {
      DoubleSummaryStatistics range = row.rangeOf(RunSummary::seconds);
      Stream<String> figures =
          Stream.of(
              placed(ranking, row, Measure.TIME, seconds(row.median(Measure.TIME))),
              row.runs() > 1 ? seconds(range.getMin()) + " to " + seconds(range.getMax()) : "-",
              seconds(row.programSeconds()),
              placed(
                  ranking,
                  row,
                  Measure.NODE_HOURS,
                  BigDecimal.valueOf(row.median(Measure.NODE_HOURS))
                      .round(new MathContext(4))
                      .toPlainString()),
              placed(ranking, row, Measure.MEMORY, Sizes.text((long) row.median(Measure.MEMORY))),
              placed(ranking, row, Measure.ENERGY, Figures.joules(row.median(Measure.ENERGY))),
              String.format(Locale.ROOT, "%.0f", row.medianOf(RunSummary::nodeWatts)));
      lines.add(
          join(
              values(row),
              Stream.concat(
                  figures.map(figure -> row.isCompleted() ? figure : "-"),
                  Stream.of(
                      row.jobId().orElse("-"),
                      status(row)
                          + (row.isEstimate() ? " (an estimate)" : "")
                          + (row.findings().size() == 0
                              ? ""
                              : ", "
                                  + row.findings().size()
                                  + (row.findings().size() == 1 ? " finding" : " findings")))),
              ranges));
    }
    return lines;
  }

  private static List<String> values(VariantResult row) {
    return List.copyOf(row.variant().values().values());
  }

  private static String status(VariantResult row) {
    return row.outcome().name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Joins one line. The second figure is the range, which is dropped unless {@code ranges}. */
  private static List<String> join(List<String> values, Stream<String> figures, boolean ranges) {
    List<String> line = new ArrayList<>(Stream.concat(values.stream(), figures).toList());
    if (!ranges) {
      line.remove(values.size() + 1);
    }
    return line;
  }

  private static String seconds(double value) {
    return String.format(Locale.ROOT, "%.6f", value);
  }

  private static String placed(Ranking ranking, VariantResult row, Measure measure, String figure) {
    return figure + " (" + ranking.place(row, measure) + ")";
  }

  /** Why a variant has not completed. */
  private static Optional<String> reasonOf(VariantResult row) {
    return row.findings().stream()
        .filter(finding -> finding.severity() != Finding.Severity.WARNING)
        .findFirst()
        .map(finding -> finding.message().lines().findFirst().orElse(""));
  }

  private static List<String> reasons(Ranking ranking) {
    return ranking.rows().stream()
        .flatMap(
            row ->
                reasonOf(row).map(why -> row.variant() + ": " + status(row) + ": " + why).stream())
        .toList();
  }

  static Stream<String> table(Ranking ranking) {
    List<List<String>> lines = cells(ranking);
    String format =
        IntStream.range(0, lines.getFirst().size())
            .mapToObj(
                column ->
                    "%-"
                        + lines.stream()
                            .mapToInt(line -> line.get(column).length())
                            .max()
                            .orElseThrow()
                        + "s")
            .collect(Collectors.joining("  "));
    return Stream.concat(
        Stream.concat(
            lines.stream()
                .map(line -> String.format(Locale.ROOT, format, line.toArray()).stripTrailing()),
            reasons(ranking).stream()),
        Stream.of(
                "The variants in first place differ by less than the model's error, so any of them"
                    + " may be the best.")
            .filter(_ -> ranking.hasUnsureWinner()));
  }

  static ComparisonView view(Ranking ranking) {
    List<VariantResult> completed =
        ranking.rows().stream().filter(VariantResult::isCompleted).toList();
    Map<String, List<double[]>> figures = new LinkedHashMap<>();
    for (Measure measure : Measure.values()) {
      figures.put(measure.word(), rangesOf(completed, measure::of));
    }
    figures.put("time in programs", rangesOf(completed, RunSummary::programSeconds));
    return new ComparisonView(
        ranking.order().word(),
        cells(ranking),
        reasons(ranking),
        completed.stream().map(row -> String.join(" ", values(row))).toList(),
        figures);
  }

  private static List<double[]> rangesOf(
      List<VariantResult> rows, ToDoubleFunction<RunSummary> figure) {
    return rows.stream()
        .map(
            row ->
                new double[] {
                  row.rangeOf(figure).getMin(), row.medianOf(figure), row.rangeOf(figure).getMax()
                })
        .toList();
  }

  static void writeCsv(Writer out, Ranking ranking) throws IOException {
    CSVPrinter csv = new CSVPrinter(out, CSVFormat.RFC4180);
    csv.printRecord(Stream.concat(ranking.names().stream(), CSV_COLUMNS.stream()).toList());
    for (VariantResult row : ranking.rows()) {
      DoubleStream figures =
          DoubleStream.concat(
              DoubleStream.of(
                  row.median(Measure.TIME),
                  row.rangeOf(RunSummary::seconds).getMin(),
                  row.rangeOf(RunSummary::seconds).getMax(),
                  row.programSeconds(),
                  row.chargedNodes(),
                  row.median(Measure.NODE_HOURS),
                  row.median(Measure.MEMORY)),
              Stream.of(Measure.TIME, Measure.NODE_HOURS, Measure.MEMORY)
                  .mapToDouble(measure -> ranking.place(row, measure)));
      DoubleStream energy =
          DoubleStream.of(
              row.median(Measure.ENERGY),
              row.medianOf(RunSummary::nodeWatts),
              ranking.place(row, Measure.ENERGY));
      csv.printRecord(
          Stream.of(
                  values(row).stream().map(RankingText::asText),
                  Stream.of(status(row)),
                  numbers(row, figures),
                  Stream.of(
                      "" + row.runs(),
                      "" + row.isEstimate(),
                      row.jobId().orElse(""),
                      "" + row.findings().size()),
                  numbers(row, energy),
                  Stream.of(asText(reasonOf(row).orElse(""))))
              .flatMap(cells -> cells)
              .toList());
    }
    csv.flush();
  }

  private static Stream<String> numbers(VariantResult row, DoubleStream figures) {
    return figures.mapToObj(
        figure ->
            row.isCompleted()
                ? BigDecimal.valueOf(figure).stripTrailingZeros().toPlainString()
                : "");
  }

  /**
   * A spreadsheet would run a cell that starts like a formula. It may also cut one at a semicolon,
   * a tab or a line's end.
   */
  private static String asText(String value) {
    return value.matches("-|-?\\d+(\\.\\d+)?")
        ? value
        : value.replaceAll("(^|[;\\t\\r\\n])(?=[\\s\"]*[=+\\-@＝＋－＠])", "$1'");
  }
}
