package org.fujizuka.mpi.internal.statistics;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.jobs.allocation.Shape;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.mpi.internal.group.Geometry;

/** Lays statistics out as the real library does. */
public final class StatisticsText {
  private static final int WIDTH = 67;
  private static final String RULE = "=".repeat(WIDTH);

  private final StringBuilder text = new StringBuilder();

  /** The ranks that a summary covers, or 0 for the plain numbers of one rank. */
  private final int ranks;

  public StatisticsText(int ranks) {
    this.ranks = ranks;
  }

  /** The NODE column for nodes that fill a box of this shape, or with no shape do not. */
  public static String nodes(int count, int[] shape) {
    return shape.length < 2
        ? String.format(Locale.ROOT, "%18d(%s)", count, shape.length == 1 ? "R" : "I")
        : String.format(
            Locale.ROOT, "%7dx%6dx%6d", shape[0], shape[1], shape.length > 2 ? shape[2] : 1);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not worth a dependency.
  private void line(String format, Object... values) {
    text.append(String.format(Locale.ROOT, format, values)).append('\n');
  }

  private void title(String name) {
    int dashes = WIDTH - name.length() - 2;
    line("\n%s %s %s", "-".repeat(dashes / 2), name, "-".repeat(dashes - dashes / 2));
  }

  private void columns() {
    if (ranks > 0) {
      line("%33s%17s%17s", "MAX", "MIN", "AVE");
    }
  }

  public void head(Shape shape) {
    line(
        "\n%s\n/****************** MPI Statistical Information ******************/\n%s",
        RULE, RULE);
    title("MPI Information");
    line("%-23s%10d", "Dimension", shape.dimensions());
    line("%-23s%10s", "Shape", shape);
  }

  public void section(int number, String name, Summary summary) {
    title("Section");
    line("%-23s%10d (%s)", "Section", number, name.replaceAll("\\p{Cc}", " "));
    columns();
    row("Time(Sec)", false, summary.spreads[Row.ALL.size()]);
  }

  public void memory(Summary summary) {
    blocks(summary, List.of(Row.MEMORY));
  }

  public void counts(Summary summary) {
    blocks(summary, Row.ALL.subList(Row.MEMORY.index() + 1, Row.ALL.size()));
    title("Collective Communication Information");
    line(
        "%-20s%4s %10s - %10s %21s %10s %10s %s",
        "COLLECTIVE", "ALG", "MSGMIN", "MSGMAX", "NODE", "COMM", "COUNT", "AVE.TIME(MSEC)");
    summary.calls.forEach(
        (kind, times) ->
            line(
                "%-20s%4d %10d - %10s %s %10d %10d %.3f",
                kind.collective().title(),
                kind.algorithm(),
                CallKind.start(kind.bin()),
                kind.collective() == Collective.BARRIER
                    ? "inf"
                    : Long.toString(CallKind.start(kind.bin() + 1) - 1),
                kind.nodes(),
                kind.ranks(),
                times.most(),
                1e3 * times.seconds() / times.calls()));
  }

  private void blocks(Summary summary, List<Row> rows) {
    String block = "";
    for (Row row : rows) {
      if (!row.block().equals(block)) {
        block = row.block();
        title(block);
        columns();
      }
      row(row.title(), row.isWhole(), summary.spreads[row.index()]);
    }
  }

  private void row(String name, boolean whole, Summary.Spread spread) {
    if (ranks == 0) {
      line(whole ? "%-23s%10.0f" : "%-23s%10.2f", name, spread.most());
      return;
    }
    line(
        whole ? "%-23s%10.0f [%4d]%10.0f [%4d]%10.1f" : "%-23s%10.2f [%4d]%10.2f [%4d]%10.2f",
        name,
        spread.most(),
        spread.mostAt(),
        spread.least(),
        spread.leastAt(),
        spread.sum() / ranks);
  }

  public void mapping(Geometry geometry, Placement placement) {
    title("Process Mapping");
    placement
        .usedNodes()
        .forEach(
            node ->
                line(
                    "%-26s%s",
                    "(" + list(Arrays.stream(geometry.logical(node))) + ")",
                    list(
                        IntStream.range(0, placement.ranksOn(node))
                            .map(index -> placement.rankAt(node, index)))));
  }

  private static String list(IntStream numbers) {
    return numbers.mapToObj(Integer::toString).collect(Collectors.joining(","));
  }

  public byte[] bytes() {
    return text.toString().getBytes(StandardCharsets.UTF_8);
  }
}
