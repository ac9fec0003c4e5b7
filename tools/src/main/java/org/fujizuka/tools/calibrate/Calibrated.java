package org.fujizuka.tools.calibrate;

import java.util.Map;
import java.util.stream.Collectors;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.runtime.submission.TimeFactors;

/** What a {@link Calibration} has found. */
public final class Calibrated {
  private final Result result;
  private final TimeFactors factors;
  private final int runs;
  private final boolean reproduced;

  Calibrated(Result result, TimeFactors factors, int runs, boolean reproduced) {
    this.result = result;
    this.factors = factors;
    this.runs = runs;
    this.reproduced = reproduced;
  }

  /** The last run, which had these {@link #factors}. */
  public Result result() {
    return result;
  }

  /** Whether that run completed, and took every measured time. */
  public boolean isReproduced() {
    return reproduced;
  }

  /** How often the job ran. */
  public int runs() {
    return runs;
  }

  /** The factor of each region, and under the empty name that of all other computation. */
  public Map<String, Double> factors() {
    return factors.byRegion();
  }

  /** Gives the factors to another job, such as one with more nodes or another input. */
  public Scenario applyTo(Scenario scenario) {
    Scenario calibrated = scenario;
    for (Map.Entry<String, Double> factor : factors().entrySet()) {
      calibrated = calibrated.timeFactor(factor.getKey(), factor.getValue());
    }
    return calibrated;
  }

  /** The options that give the factors on a command line, quoted for a shell. */
  public String options() {
    return factors.words().stream()
        .map(
            word ->
                word.matches("\\w[\\w.=-]*") ? " " + word : "='" + word.replace("'", "'\\''") + "'")
        .map(word -> "--time-factor" + word)
        .collect(Collectors.joining(" "));
  }
}
