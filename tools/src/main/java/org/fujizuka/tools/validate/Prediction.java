package org.fujizuka.tools.validate;

/** What the emulator predicts for one measurement. */
public final class Prediction {
  private final Measurement measurement;
  private final double value;

  Prediction(Measurement measurement, double value) {
    this.measurement = measurement;
    this.value = value;
  }

  public Measurement measurement() {
    return measurement;
  }

  /** The predicted value, in the measurement's unit. */
  public double value() {
    return value;
  }

  /** {@code 100 * (predicted / measured - 1)}, so it is negative if the prediction is too small. */
  public double errorPercent() {
    return 100 * (ratio() - 1);
  }

  /** By how many times the prediction is too large or too small. It is at least 1. */
  public double factor() {
    return Math.max(ratio(), 1 / ratio());
  }

  private double ratio() {
    return value / measurement.value();
  }

  @Override
  public String toString() {
    return measurement + ", predicted " + value;
  }
}
