package org.fujizuka.jobs.placement;

import java.util.stream.IntStream;

/**
 * Which of a node's memory groups, the A64FX's CMGs, a process takes its memory from.
 *
 * @param firstGroup where its cores begin
 * @param groups how many its cores span
 * @param policy its {@code memory_allocation_policy}
 */
public record MemoryBinding(int firstGroup, int groups, String policy) {
  /** Whether it is killed when its own groups are full, though others have room. */
  public boolean isBound() {
    return policy.equals("bind_local") || policy.equals("bind_nonlocal");
  }

  /** Whether it fills its groups side by side, as its threads do if nothing is said. */
  public boolean spreads() {
    return !policy.startsWith("bind") && !policy.startsWith("prefer");
  }

  /** The groups that it turns to first. A process that spans all has none that is not local. */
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
