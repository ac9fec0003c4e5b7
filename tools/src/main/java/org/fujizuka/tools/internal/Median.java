package org.fujizuka.tools.internal;

import java.util.stream.DoubleStream;

/** The median of a sample. */
public final class Median {
  private Median() {}

  /** The middle value, or the mean of the two in the middle. There must be at least one. */
  public static double of(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
