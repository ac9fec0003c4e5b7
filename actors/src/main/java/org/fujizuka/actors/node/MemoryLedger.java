package org.fujizuka.actors.node;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.fujizuka.protocol.NodeMessage.MemoryUse;

/** The memory that each of a launch's ranks holds on one node. */
final class MemoryLedger {
  private static final int MOST_LISTED = 4;

  private static final int PARTS = 4;

  /** The parts of each rank's last {@link MemoryUse}, in their order there. */
  private long[] parts = new long[0];

  private long totalBytes;

  void addRanks(int ranks) {
    parts = Arrays.copyOf(parts, parts.length + ranks * PARTS);
  }

  int ranks() {
    return parts.length / PARTS;
  }

  long totalBytes() {
    return totalBytes;
  }

  void update(MemoryUse use) {
    totalBytes += bytes(use) - bytes(useOf(use.rankIndex()));
    int at = use.rankIndex() * PARTS;
    parts[at] = use.applicationBytes();
    parts[at + 1] = use.libraryBytes();
    parts[at + 2] = use.unexpectedBytes();
    parts[at + 3] = use.scratchBytes();
  }

  private MemoryUse useOf(int index) {
    int at = index * PARTS;
    return new MemoryUse(index, parts[at], parts[at + 1], parts[at + 2], parts[at + 3]);
  }

  static long bytes(MemoryUse use) {
    return use.applicationBytes() + use.libraryBytes() + use.unexpectedBytes() + use.scratchBytes();
  }

  /** Lines for the user: what each rank holds, the largest first, and then the remedy. */
  String itemise(IntUnaryOperator rankOfIndex) {
    List<MemoryUse> sorted =
        IntStream.range(0, ranks())
            .mapToObj(this::useOf)
            .sorted(Comparator.comparingLong(MemoryLedger::bytes).reversed())
            .toList();
    List<String> lines = new ArrayList<>();
    sorted.stream()
        .limit(MOST_LISTED)
        .forEach(
            each ->
                lines.add(
                    "rank " + rankOfIndex.applyAsInt(each.rankIndex()) + ": " + describe(each)));
    if (sorted.size() > MOST_LISTED) {
      lines.add(
          sorted.size()
              - MOST_LISTED
              + " more ranks: "
              + describe(sum(sorted.subList(MOST_LISTED, sorted.size()))));
    }
    lines.add(remedy(sum(sorted)));
    return "\n  " + String.join("\n  ", lines);
  }

  private static MemoryUse sum(List<MemoryUse> some) {
    return new MemoryUse(
        0,
        some.stream().mapToLong(MemoryUse::applicationBytes).sum(),
        some.stream().mapToLong(MemoryUse::libraryBytes).sum(),
        some.stream().mapToLong(MemoryUse::unexpectedBytes).sum(),
        some.stream().mapToLong(MemoryUse::scratchBytes).sum());
  }

  private static String describe(MemoryUse use) {
    return "application "
        + mebibytes(use.applicationBytes())
        + ", MPI library "
        + mebibytes(use.libraryBytes())
        + ", unexpected messages "
        + mebibytes(use.unexpectedBytes())
        + (use.scratchBytes() > 0
            ? ", collectives' scratch space " + mebibytes(use.scratchBytes())
            : "");
  }

  private static String remedy(MemoryUse all) {
    if (all.scratchBytes() > Math.max(all.unexpectedBytes(), all.libraryBytes())) {
      return "Give the collective less data at a time, since it allocates in proportion.";
    }
    return all.unexpectedBytes() > all.libraryBytes()
        ? "Post the receives earlier, or hold the senders back with MPI_Ssend or a barrier."
        : "Use less memory or fewer ranks on a node, or cap the library with"
            + " common_tofu_memory_limit.";
  }

  static String mebibytes(long bytes) {
    return String.format(Locale.ROOT, "%.1f MiB", bytes / (double) (1 << 20));
  }
}
