package org.fujizuka.tools.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/**
 * The variants that have run, in the order of one measure. Those that did not complete come last.
 */
public final class Ranking {
  /** What variants are ranked by. Less is better. */
  public enum Measure {
    TIME,
    NODE_HOURS,
    MEMORY;

    public String word() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static Measure named(String word) {
      return Arrays.stream(values())
          .filter(each -> each.word().equalsIgnoreCase(word))
          .findAny()
          .orElseThrow(
              () ->
                  new IllegalArgumentException(
                      "--by is '" + word + "'. Write time, node-hours or memory"));
    }

    public double of(Run run) {
      return switch (this) {
        case TIME -> run.seconds();
        case NODE_HOURS -> run.seconds() * run.chargedNodes() / 3600;
        case MEMORY -> (double) run.peakBytes();
      };
    }
  }

  /** One job. {@code programSeconds} are those of its launches, without their start-up. */
  public record Run(
      String id,
      String status,
      double seconds,
      double programSeconds,
      int chargedNodes,
      long peakBytes,
      boolean estimate,
      int findings) {}

  /** A variant, with a run for each placement seed. */
  public record Row(List<String> values, List<Run> runs) {
    private static final String COMPLETED = "completed";

    /** That of the first run that did not complete, if there is one. */
    public String status() {
      return runs.stream()
          .map(Run::status)
          .filter(each -> !each.equals(COMPLETED))
          .findFirst()
          .orElse(COMPLETED);
    }

    public boolean isCompleted() {
      return status().equals(COMPLETED);
    }

    public double median(Measure measure) {
      return median(measure::of);
    }

    public double median(ToDoubleFunction<Run> figure) {
      double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
      return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public DoubleSummaryStatistics range(ToDoubleFunction<Run> figure) {
      return runs.stream().mapToDouble(figure).summaryStatistics();
    }
  }

  /** A native process's resident memory varies from run to run. */
  private static final double MEMORY_NOISE = 0.01;

  private final List<String> names;
  private final Measure order;
  private final List<Row> rows = new ArrayList<>();

  public Ranking(List<String> names, Measure order) {
    this.names = names;
    this.order = order;
  }

  public Row add(List<String> values, List<Run> runs) {
    Row row = new Row(values, List.copyOf(runs));
    rows.add(row);
    rows.sort(
        Comparator.<Row, Boolean>comparing(each -> !each.isCompleted())
            .thenComparingDouble(each -> each.isCompleted() ? each.median(order) : 0));
    return row;
  }

  public List<String> names() {
    return names;
  }

  public Measure order() {
    return order;
  }

  public List<Row> rows() {
    return Collections.unmodifiableList(rows);
  }

  /** A completed row's place from 1. Equal ones share it. */
  int place(Row row, Measure measure) {
    return 1
        + (int)
            rows.stream()
                .filter(
                    other ->
                        other.isCompleted()
                            && other.median(measure)
                                < row.median(measure)
                                    * (measure == Measure.MEMORY ? 1 - MEMORY_NOISE : 1))
                .count();
  }
}
