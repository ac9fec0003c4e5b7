package org.fujizuka.cli;

import java.util.stream.Stream;
import org.fujizuka.config.Machine;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How the computation of a C, C++ or Fortran program is timed. */
final class ComputeOptions {
  private static final double MOST_FACTOR = 1e6;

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

  void check() {
    if (!mode.matches("(?i)|none|measured")) {
      throw new Usage("--compute is '" + mode + "'. Write none or measured");
    } else if (factor != null
        && (!(factor > 0 && factor <= MOST_FACTOR) || mode.equalsIgnoreCase("none"))) {
      throw new Usage(
          "--compute-factor takes a number over 0 and up to a million, and goes with --compute"
              + " measured");
    }
  }

  /** The virtual seconds for one of processor time, or 0. */
  double factorOn(Machine machine) {
    return factor != null
        ? factor
        : mode.equalsIgnoreCase("measured") ? machine.processor().hostTimeFactor() : 0;
  }

  /** The same options, for another command line. */
  Stream<String> words() {
    return Stream.concat(
        Stream.of(mode).filter(each -> !each.isEmpty()).map(each -> "--compute=" + each),
        Stream.ofNullable(factor).map(each -> "--compute-factor=" + each));
  }
}
