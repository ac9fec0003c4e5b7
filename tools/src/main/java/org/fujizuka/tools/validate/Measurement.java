package org.fujizuka.tools.validate;

import java.util.OptionalDouble;

/** One published figure of a real machine. */
public final class Measurement {
  private final Series series;
  private final String point;
  private final double value;
  private final OptionalDouble tolerancePercent;

  Measurement(Series series, String point, double value, OptionalDouble tolerancePercent) {
    this.series = series;
    this.point = point;
    this.value = value;
    this.tolerancePercent = tolerancePercent;
  }

  Series series() {
    return series;
  }

  double estimatedEvents() {
    return series.replay().estimatedEvents(point);
  }

  public Suite suite() {
    return series.suite();
  }

  /** Whether the model's constants were fitted to it. If not, it is a test row. */
  public boolean isFitted() {
    return series.fitted();
  }

  /** The program that was measured, such as {@code Bcast} or {@code ior}. */
  public String benchmark() {
    return series.benchmark();
  }

  /** The benchmark with its forced algorithm or its storage area, such as {@code ior/local}. */
  public String title() {
    return series.title();
  }

  /** The job's {@code node=}, such as {@code 4x6x16:torus}. */
  public String shape() {
    return series.request();
  }

  /** The nodes that ran ranks. */
  public int nodes() {
    return series.nodes();
  }

  public int ranks() {
    return series.ranks();
  }

  /**
   * What was measured: a message size in bytes, an operation on files, a paper's figure, or a
   * kernel's number of threads, size or name.
   */
  public String point() {
    return point;
  }

  /** The measured value, in {@link #unit}. */
  public double value() {
    return value;
  }

  /** Such as {@code us} or {@code GB/s}; empty for a ratio. */
  public String unit() {
    return series.replay().unit(point);
  }

  /** The error up to which a prediction meets it. Only the applications' figures have one. */
  public OptionalDouble tolerancePercent() {
    return tolerancePercent;
  }

  @Override
  public String toString() {
    return (title() + " " + point + " on " + nodes() + " nodes: " + value + " " + unit()).strip();
  }
}
