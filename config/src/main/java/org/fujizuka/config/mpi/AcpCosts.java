package org.fujizuka.config.mpi;

import org.fujizuka.config.preset.Preset;

/** ACP's limits, sizes and processor times. The preset explains each one. */
public record AcpCosts(
    boolean hardwareAtomics,
    int queueEntries,
    int commandBytes,
    int colours,
    int starterBytes,
    long issuePs,
    long threadPs,
    int processBytes,
    int addressBytes,
    int instructionBytes,
    int barrierRadix) {
  /** A global address has two bits for its colour. */
  public static final int MOST_COLOURS = 4;

  public static AcpCosts of(Preset preset) {
    return new AcpCosts(
        preset.flag("acp.hardware-atomics"),
        preset.count("acp.queue-entries", 1, 1 << 20),
        preset.count("acp.command-bytes", 1, 1024),
        preset.count("acp.colours", 1, MOST_COLOURS),
        preset.count("acp.starter-bytes", 8, 1 << 30),
        preset.picos("acp.issue-ns"),
        preset.picos("acp.thread-ns"),
        preset.count("acp.process-bytes", 0),
        preset.count("acp.address-bytes", 1, 1024),
        preset.count("acp.instruction-bytes", 0),
        preset.count("acp.barrier-radix", 2, 1024));
  }
}
