package org.fujizuka.tools.validate;

import java.util.Collection;
import org.fujizuka.tools.internal.Median;

/** How far a set of predictions is from its measurements. */
public final class ErrorStatistics {
  private final int rows;
  private final double medianPercent;
  private final double percentWithinFactorOfTwo;
  private final double worstFactor;

  private ErrorStatistics(Collection<Prediction> all) {
    rows = all.size();
    medianPercent = Median.of(all.stream().mapToDouble(each -> Math.abs(each.errorPercent())));
    percentWithinFactorOfTwo =
        100.0 * all.stream().filter(each -> each.factor() <= 2).count() / rows;
    worstFactor = all.stream().mapToDouble(Prediction::factor).max().orElseThrow();
  }

  /**
   * The statistics of these predictions, each with the same weight.
   *
   * @throws IllegalArgumentException if there is none
   */
  public static ErrorStatistics of(Collection<Prediction> predictions) {
    if (predictions.isEmpty()) {
      throw new IllegalArgumentException("there are no predictions to take statistics of");
    }
    return new ErrorStatistics(predictions);
  }

  public int rows() {
    return rows;
  }

  /** The median of the errors, without their signs. */
  public double medianPercent() {
    return medianPercent;
  }

  /** The share of the rows whose {@link Prediction#factor} is at most 2. */
  public double percentWithinFactorOfTwo() {
    return percentWithinFactorOfTwo;
  }

  /** The greatest {@link Prediction#factor}. */
  public double worstFactor() {
    return worstFactor;
  }
}
