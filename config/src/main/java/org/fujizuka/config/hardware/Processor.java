package org.fujizuka.config.hardware;

import java.util.List;
import java.util.SortedMap;
import org.fujizuka.config.preset.Preset;

/**
 * A node's processor.
 *
 * @param megahertz the frequencies that a job may ask for, the default first
 * @param ecoStatePipes the share of the floating-point pipes that is on in each eco state
 * @param hostTimeFactor a core's seconds for one second of the host's processor time
 * @param model the constants of the model of computation, by their keys in the block {@code
 *     processor}
 */
public record Processor(
    int cores,
    double flopsPerCycle,
    long usableMemoryBytes,
    double memoryBytesPerSecond,
    int memoryGroups,
    Pages pages,
    Power power,
    double remoteMemoryShare,
    List<Integer> megahertz,
    int ioNodeMegahertz,
    List<Double> ecoStatePipes,
    int defaultEcoState,
    double hostTimeFactor,
    SortedMap<String, Double> model) {

  /** The most ranks that a placement can hold on one node. */
  public static final int MAX_CORES = 256;

  public static Processor of(Preset preset) {
    List<Double> pipes = preset.numbers("node.eco-state-pipes");
    return new Processor(
        preset.count("node.cores", 1, MAX_CORES),
        preset.number("node.flops-per-cycle", 0.001, 1e6),
        (long) preset.number("node.usable-memory-bytes", 1, 1e15),
        preset.number("node.memory-bytes-per-second", 1, 1e18),
        preset.count("node.memory-groups", 1, MAX_CORES),
        Pages.of(preset),
        Power.of(preset),
        preset.number("node.remote-memory-share", 0.001, 1),
        preset.numbers("node.megahertz").stream().map(Double::intValue).toList(),
        preset.count("node.io-node-megahertz", 1),
        pipes,
        defaultEcoState(preset, pipes.size()),
        preset.number("node.host-time-factor", 1e-6, 1e6),
        ModelBlock.of(preset));
  }

  /** A file that lists fewer states than its preset need not name a default. */
  private static int defaultEcoState(Preset preset, int states) {
    String key = "node.default-eco-state";
    return !preset.isSetByUser(key) && preset.count(key, 0) >= states
        ? 0
        : preset.count(key, 0, states - 1);
  }

  /** The cores of one memory group. */
  public int groupCores() {
    return Math.max(1, cores / memoryGroups);
  }

  /** The peak floating-point rate of a whole node. */
  public double flopsPerSecond(int atMegahertz, int ecoState) {
    return cores * flopsPerCycle * atMegahertz * 1e6 * ecoStatePipes.get(ecoState);
  }
}
