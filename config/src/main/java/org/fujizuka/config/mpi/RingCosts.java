package org.fujizuka.config.mpi;

import org.fujizuka.config.preset.Preset;
import org.jspecify.annotations.Nullable;

/**
 * An MPI library that keeps a receive ring for each peer, and no connections. The preset says what
 * each constant is.
 */
public record RingCosts(
    int ringBytes, int shortBytes, int creditBytes, long pollPsPerRing, Mode mode) {
  /** The rings that one poll examines. */
  public enum Mode {
    ALL,
    /** Those of the peers that something is awaited from. */
    EXPECTED
  }

  static @Nullable RingCosts of(Preset preset) {
    return !preset.has("mpi.rings.ring-bytes")
        ? null
        : new RingCosts(
            preset.count("mpi.rings.ring-bytes", preset.count("mpi.eager-limit-bytes", 1)),
            preset.count("mpi.rings.short-bytes", 0, 1024),
            preset.count("mpi.rings.credit-bytes", 1, 1024),
            Math.round(1e3 * preset.number("mpi.rings.poll-ns", 0, 1e6)),
            preset.choice("mpi.rings.poll-mode", Mode.values()));
  }
}
