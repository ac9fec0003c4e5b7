package org.fujizuka.tools.compare;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.fujizuka.config.units.Sizes;
import org.fujizuka.tools.compare.Ranking.Measure;
import org.fujizuka.tools.compare.Ranking.Row;
import org.fujizuka.tools.compare.Ranking.Run;

/** A ranking as a table and as CSV. */
public final class RankingText {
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
          "findings");

  private RankingText() {}

  /** The header, and then the rows. */
  public static List<List<String>> cells(Ranking ranking) {
    boolean ranges = ranking.rows().stream().anyMatch(row -> row.runs().size() > 1);
    List<List<String>> lines = new ArrayList<>();
    lines.add(
        join(
            ranking.names(),
            Stream.of(
                "time/s", "range/s", "programs/s", "node-hours", "memory/node", "job", "status"),
            ranges));
    for (Row row : ranking.rows()) {
      DoubleSummaryStatistics range = row.range(Run::seconds);
      Stream<String> figures =
          Stream.of(
              placed(ranking, row, Measure.TIME, seconds(row.median(Measure.TIME))),
              row.runs().size() > 1
                  ? seconds(range.getMin()) + " to " + seconds(range.getMax())
                  : "-",
              seconds(row.median(Run::programSeconds)),
              placed(
                  ranking,
                  row,
                  Measure.NODE_HOURS,
                  BigDecimal.valueOf(row.median(Measure.NODE_HOURS))
                      .round(new MathContext(4))
                      .toPlainString()),
              placed(ranking, row, Measure.MEMORY, Sizes.text((long) row.median(Measure.MEMORY))));
      Run first = row.runs().getFirst();
      lines.add(
          join(
              row.values(),
              Stream.concat(
                  figures.map(figure -> row.isCompleted() ? figure : "-"),
                  Stream.of(
                      first.id(),
                      row.status()
                          + (first.estimate() ? " (an estimate)" : "")
                          + (first.findings() == 0
                              ? ""
                              : ", "
                                  + first.findings()
                                  + (first.findings() == 1 ? " finding" : " findings")))),
              ranges));
    }
    return lines;
  }

  /** The second of the figures is the range. */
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

  private static String placed(Ranking ranking, Row row, Measure measure, String figure) {
    return figure + " (" + ranking.place(row, measure) + ")";
  }

  public static Stream<String> table(Ranking ranking) {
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
    return lines.stream()
        .map(line -> String.format(Locale.ROOT, format, line.toArray()).stripTrailing());
  }

  public static void writeCsv(Writer out, Ranking ranking) throws IOException {
    CSVPrinter csv = new CSVPrinter(out, CSVFormat.RFC4180);
    csv.printRecord(Stream.concat(ranking.names().stream(), CSV_COLUMNS.stream()).toList());
    for (Row row : ranking.rows()) {
      Run first = row.runs().getFirst();
      Stream<String> figures =
          DoubleStream.concat(
                  DoubleStream.of(
                      row.median(Measure.TIME),
                      row.range(Run::seconds).getMin(),
                      row.range(Run::seconds).getMax(),
                      row.median(Run::programSeconds),
                      first.chargedNodes(),
                      row.median(Measure.NODE_HOURS),
                      row.median(Measure.MEMORY)),
                  Arrays.stream(Measure.values())
                      .mapToDouble(measure -> ranking.place(row, measure)))
              .mapToObj(
                  figure ->
                      row.isCompleted()
                          ? BigDecimal.valueOf(figure).stripTrailingZeros().toPlainString()
                          : "");
      csv.printRecord(
          Stream.of(
                  row.values().stream().map(RankingText::asText),
                  Stream.of(row.status()),
                  figures,
                  Stream.of(
                      "" + row.runs().size(),
                      "" + first.estimate(),
                      first.id().replace("-", ""),
                      "" + first.findings()))
              .flatMap(cells -> cells)
              .toList());
    }
    csv.flush();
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
