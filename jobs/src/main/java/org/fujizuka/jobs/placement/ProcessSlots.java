package org.fujizuka.jobs.placement;

import java.util.List;

/**
 * Where some processes run.
 *
 * @param shares each one's part of its node's cores and of its memory bandwidth, side by side;
 *     empty for equal parts
 * @param cores those that each keeps from other processes; empty if one each
 * @param bindings where each takes its memory from; empty unless one is bound
 */
public record ProcessSlots(int[] nodes, float[] shares, int[] cores, List<MemoryBinding> bindings) {
  public static ProcessSlots on(int[] nodes) {
    return new ProcessSlots(nodes, new float[0], new int[0], List.of());
  }

  int coresOf(int process) {
    return cores.length == 0 ? 1 : cores[process];
  }

  /** What one of them has taken. */
  public ProcessSlots only(int process) {
    return new ProcessSlots(
        new int[] {nodes[process]}, new float[0], new int[] {coresOf(process)}, List.of());
  }
}
