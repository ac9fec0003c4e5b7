package org.fujizuka.tools.compare;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The variants that have run, sorted by one measure. Those that did not complete come last, and
 * equal ones stay in the order in which they ran.
 */
final class Ranking {
  /** Memory within this fraction is a tie, since a native process's varies from run to run. */
  private static final double MEMORY_NOISE = 0.01;

  private final Measure order;
  private final List<VariantResult> rows = new ArrayList<>();

  Ranking(Measure order) {
    this.order = order;
  }

  /** Returns whether the new row is the first. */
  boolean add(VariantResult row) {
    rows.add(row);
    rows.sort(
        Comparator.<VariantResult, Boolean>comparing(each -> !each.isCompleted())
            .thenComparingDouble(each -> each.isCompleted() ? each.median(order) : 0));
    return rows.getFirst().equals(row);
  }

  /** The varied names. */
  List<String> names() {
    return List.copyOf(rows.getFirst().variant().values().keySet());
  }

  Measure order() {
    return order;
  }

  List<VariantResult> rows() {
    return Collections.unmodifiableList(rows);
  }

  /** One more than the number of completed rows that are better. */
  int place(VariantResult row, Measure measure) {
    double bound = row.median(measure) * (measure == Measure.MEMORY ? 1 - MEMORY_NOISE : 1);
    return 1
        + (int)
            rows.stream()
                .filter(
                    other ->
                        other.isCompleted()
                            && (!row.isCompleted() || other.median(measure) < bound))
                .count();
  }
}
