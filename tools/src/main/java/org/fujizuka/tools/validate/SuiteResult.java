package org.fujizuka.tools.validate;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The predictions for the chosen rows of one suite. */
public final class SuiteResult {
  private final Suite suite;
  private final List<Prediction> rows;
  private final Map<String, String> buildFailures;
  private final List<Measurement> leftOut;
  private final double eventLimit;

  SuiteResult(
      Suite suite,
      List<Prediction> rows,
      Map<String, String> buildFailures,
      List<Measurement> leftOut,
      double eventLimit) {
    this.suite = suite;
    this.rows = List.copyOf(rows);
    this.buildFailures = Collections.unmodifiableMap(new LinkedHashMap<>(buildFailures));
    this.leftOut = List.copyOf(leftOut);
    this.eventLimit = eventLimit;
  }

  public Suite suite() {
    return suite;
  }

  /** The rows that were replayed, job by job. */
  public List<Prediction> rows() {
    return rows;
  }

  /**
   * The errors of all rows. {@link ErrorStatistics#of} gives those of any part of them.
   *
   * @throws IllegalArgumentException if every row was left out
   */
  public ErrorStatistics errors() {
    return ErrorStatistics.of(rows);
  }

  /** The rows with the greatest {@link Prediction#factor}, the worst first. */
  public List<Prediction> worst(int count) {
    return rows.stream()
        .sorted(Comparator.comparingDouble(Prediction::factor).reversed())
        .limit(count)
        .toList();
  }

  /**
   * The compiler's messages for each {@link Measurement#title} whose program this host could not
   * build, for lack of gfortran or a BLAS, say. Those rows have no prediction.
   */
  public Map<String, String> buildFailures() {
    return buildFailures;
  }

  /** The chosen rows that were not replayed, since they would take too long. */
  public List<Measurement> leftOut() {
    return leftOut;
  }

  /** The estimated number of events above which a row was left out. */
  public double eventLimit() {
    return eventLimit;
  }
}
