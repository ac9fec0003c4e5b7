package org.fujizuka.cli.options;

import java.util.Locale;
import java.util.stream.Stream;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.runtime.output.BadUsage;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How the computation of a C, C++ or Fortran program is timed. */
final class ComputeOptions {

  @Option(
      names = "--compute",
      paramLabel = "model|none|measured",
      description =
          "Give a native program's computation the processor model's time (default), no time, or"
              + " its processor time here, scaled.")
  String mode = "";

  @Option(
      names = "--compute-factor",
      paramLabel = "FACTOR",
      description =
          "The A64FX's seconds for one second here. Default: the machine's host-time-factor.")
  @Nullable Double factor;

  Scenario applyTo(Scenario scenario) {
    if (!mode.matches("(?i)|model|none|measured")) {
      throw new BadUsage("--compute is '" + mode + "'. Write model, none or measured");
    } else if (factor != null) {
      if (mode.matches("(?i)model|none")) {
        throw new BadUsage("--compute-factor goes with --compute measured");
      }
      return scenario.measureComputation(factor);
    }
    return switch (mode.toLowerCase(Locale.ROOT)) {
      case "none" -> scenario.ignoreComputation();
      case "measured" -> scenario.measureComputation();
      default -> scenario.modelComputation();
    };
  }

  /** The same options, for another command line. */
  Stream<String> words() {
    return Stream.concat(
        Stream.of(mode).filter(each -> !each.isEmpty()).map(each -> "--compute=" + each),
        Stream.ofNullable(factor).map(each -> "--compute-factor=" + each));
  }
}
