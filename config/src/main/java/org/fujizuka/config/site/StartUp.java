package org.fujizuka.config.site;

import org.fujizuka.config.preset.Preset;
import org.fujizuka.config.units.Picos;

/**
 * The time that {@code mpiexec} takes to start processes.
 *
 * @param leastProgramBytes a smaller program file is loaded as if it had this size
 */
public record StartUp(
    double baseSeconds, double nodeSeconds, double nodeExponent, long leastProgramBytes) {
  public static StartUp of(Preset preset) {
    return new StartUp(
        preset.number("launch.base-seconds", 0, 1e3),
        preset.number("launch.node-seconds", 0, 1e3),
        preset.number("launch.node-exponent", 0, 2),
        preset.bytes("launch.least-program-bytes"));
  }

  /** The time until all of so many nodes have their processes, without loading the program. */
  public long picos(long nodes) {
    return Picos.ofSeconds(
        baseSeconds + nodeSeconds * StrictMath.pow((double) nodes, nodeExponent));
  }
}
