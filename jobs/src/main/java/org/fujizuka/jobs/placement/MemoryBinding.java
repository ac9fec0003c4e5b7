package org.fujizuka.jobs.placement;

import java.util.stream.IntStream;

/**
 * Which of a node's memory groups, the A64FX's CMGs, a process takes its memory from.
 *
 * @param firstGroup the first group that has one of the process's cores
 * @param groups the number of groups that its cores span
 * @param policy its {@code memory_allocation_policy}
 */
public record MemoryBinding(int firstGroup, int groups, String policy) {
  /** Whether the process is killed when its own groups are full, though others have room. */
  public boolean isBound() {
    return policy.equals("bind_local") || policy.equals("bind_nonlocal");
  }

  /** Whether the process fills its groups evenly, as its threads do by default. */
  public boolean spreads() {
    return !policy.startsWith("bind") && !policy.startsWith("prefer");
  }

  /**
   * Returns the groups that the process allocates from first. If it spans all groups, all are
   * local.
   */
  public int[] firstChoice(int allGroups) {
    boolean takesAll = policy.endsWith("_all") || groups >= allGroups;
    boolean takesLocal = !policy.endsWith("nonlocal");
    return IntStream.range(0, allGroups)
        .filter(
            group ->
                takesAll || takesLocal == (Math.floorMod(group - firstGroup, allGroups) < groups))
        .toArray();
  }
}
