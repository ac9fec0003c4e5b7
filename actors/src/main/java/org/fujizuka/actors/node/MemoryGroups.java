package org.fujizuka.actors.node;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.fujizuka.jobs.placement.MemoryBinding;

/**
 * What a launch's ranks hold in each of a node's core memory groups (CMGs). It is kept only where a
 * rank is bound, since the others take from any group, and so can fill the whole node.
 */
final class MemoryGroups {
  private record Rank(MemoryBinding binding, int[] firstChoice, long[] bytes) {}

  private final long groupBytes;
  private final long[] freeBytes;
  private final Map<Integer, Rank> ranks = new HashMap<>();

  MemoryGroups(int groups, long nodeBytes) {
    groupBytes = nodeBytes / groups;
    freeBytes = new long[groups];
    Arrays.fill(freeBytes, groupBytes);
  }

  void bind(int rankIndex, MemoryBinding binding) {
    ranks.put(
        rankIndex,
        new Rank(binding, binding.firstChoice(freeBytes.length), new long[freeBytes.length]));
  }

  /** Sets what a rank holds. Returns how much a bound rank then lacks. */
  long hold(int rankIndex, long bytes) {
    Rank rank = ranks.get(rankIndex);
    if (rank == null) {
      return 0;
    }
    int[] all = IntStream.range(0, freeBytes.length).toArray();
    long more = bytes - Arrays.stream(rank.bytes).sum();
    if (more <= 0) {
      int[] others =
          Arrays.stream(all).filter(at -> Arrays.binarySearch(rank.firstChoice, at) < 0).toArray();
      free(rank, rank.firstChoice, free(rank, others, -more));
      return 0;
    }
    long lacking = take(rank, rank.firstChoice, more, rank.binding.spreads());
    if (rank.binding.isBound()) {
      return lacking;
    }
    take(rank, all, lacking, false);
    return 0;
  }

  /** Returns what the groups had no room for. */
  private long take(Rank rank, int[] groups, long bytes, boolean spreads) {
    long left = bytes;
    for (long portion : new long[] {spreads ? bytes / groups.length : 0, bytes}) {
      for (int group : groups) {
        long taken = Math.min(Math.min(portion, left), freeBytes[group]);
        freeBytes[group] -= taken;
        rank.bytes[group] += taken;
        left -= taken;
      }
    }
    return left;
  }

  /** Frees what was taken last. Returns what the rank did not have in these groups. */
  private long free(Rank rank, int[] groups, long bytes) {
    long left = bytes;
    for (long portion :
        new long[] {rank.binding.spreads() ? bytes / Math.max(1, groups.length) : 0, bytes}) {
      for (int at = groups.length - 1; at >= 0; at--) {
        long freed = Math.min(Math.min(portion, left), rank.bytes[groups[at]]);
        freeBytes[groups[at]] += freed;
        rank.bytes[groups[at]] -= freed;
        left -= freed;
      }
    }
    return left;
  }

  /** The groups that a bound rank may use, or none if it is free. */
  int[] bounds(int rankIndex) {
    Rank rank = ranks.get(rankIndex);
    return rank != null && rank.binding.isBound() ? rank.firstChoice : new int[0];
  }

  String policy(int rankIndex) {
    return requireNonNull(ranks.get(rankIndex)).binding.policy();
  }

  long limitBytes(int[] groups) {
    return groups.length * groupBytes;
  }

  long heldBytes(int[] groups) {
    return limitBytes(groups) - Arrays.stream(groups).mapToLong(group -> freeBytes[group]).sum();
  }
}
