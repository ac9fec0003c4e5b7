package org.fujizuka.actors;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;
import org.fujizuka.protocol.NodeMessage.MemoryUse;
import org.jspecify.annotations.Nullable;

/** What each rank that one launch has on a node holds. */
final class MemoryLedger {
  private static final int MOST_LISTED = 4;

  final int launch;

  /** Null unless a rank is bound to some of the node's memory. */
  @Nullable MemoryGroups groups;

  boolean ranOut;
  private MemoryUse[] holdings = new MemoryUse[0];
  private int launched;
  private long totalBytes;

  MemoryLedger(int launch) {
    this.launch = launch;
  }

  void add(int ranks, boolean spawned) {
    MemoryUse[] old = holdings;
    holdings = new MemoryUse[old.length + ranks];
    Arrays.setAll(
        holdings, index -> index < old.length ? old[index] : new MemoryUse(index, 0, 0, 0));
    launched += spawned ? 0 : ranks;
  }

  /** A spawned rank's memory is free once it has ended. Returns whether it is one. */
  boolean releaseIfSpawned(int index) {
    if (index >= launched) {
      enter(new MemoryUse(index, 0, 0, 0));
      if (groups != null) {
        groups.hold(index, 0);
      }
    }
    return index >= launched;
  }

  int ranks() {
    return holdings.length;
  }

  long totalBytes() {
    return totalBytes;
  }

  /** Returns the new total. */
  long enter(MemoryUse holding) {
    totalBytes += bytes(holding) - bytes(holdings[holding.rankIndex()]);
    holdings[holding.rankIndex()] = holding;
    return totalBytes;
  }

  static long bytes(MemoryUse holding) {
    return holding.applicationBytes()
        + holding.libraryBytes()
        + holding.unexpectedBytes()
        + holding.scratchBytes();
  }

  /** Who holds what, the largest first, and the remedy, each on a new line. */
  String itemise(IntUnaryOperator rankOfIndex) {
    List<MemoryUse> sorted =
        Arrays.stream(holdings)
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

  private static String describe(MemoryUse holding) {
    return "application "
        + mebibytes(holding.applicationBytes())
        + ", MPI library "
        + mebibytes(holding.libraryBytes())
        + ", unexpected messages "
        + mebibytes(holding.unexpectedBytes())
        + (holding.scratchBytes() > 0
            ? ", collectives' scratch space " + mebibytes(holding.scratchBytes())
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
