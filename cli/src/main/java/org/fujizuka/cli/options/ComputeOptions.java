package org.fujizuka.cli.options;

import java.util.stream.Stream;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.runtime.output.BadUsage;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How the computation of a C, C++ or Fortran program is timed. */
final class ComputeOptions {

  @Option(
      names = "--compute",
      paramLabel = "none|measured",
      description =
          "Let a native program's computation take no time (default), or its processor time here,"
              + " scaled.")
  String mode = "";

  @Option(
      names = "--compute-factor",
      paramLabel = "FACTOR",
      description =
          "The A64FX's seconds for one second here. Default: the machine's host-time-factor.")
  @Nullable Double factor;

  Scenario applyTo(Scenario scenario) {
    if (!mode.matches("(?i)|none|measured")) {
      throw new BadUsage("--compute is '" + mode + "'. Write none or measured");
    } else if (factor == null) {
      return mode.equalsIgnoreCase("measured") ? scenario.measureComputation() : scenario;
    } else if (mode.equalsIgnoreCase("none")) {
      throw new BadUsage("--compute-factor goes with --compute measured");
    }
    return scenario.measureComputation(factor);
  }

  /** The same options, for another command line. */
  Stream<String> words() {
    return Stream.concat(
        Stream.of(mode).filter(each -> !each.isEmpty()).map(each -> "--compute=" + each),
        Stream.ofNullable(factor).map(each -> "--compute-factor=" + each));
  }
}
