package org.fujizuka.jobs.placement;

import java.util.List;

/**
 * The nodes, cores and memory that a group of processes has been given.
 *
 * @param shares two values for each process: its share of the node's cores and of the node's memory
 *     bandwidth; empty for equal shares
 * @param cores the number of cores that each process reserves; empty if each has one
 * @param bindings where each process takes its memory from; empty unless one is bound
 */
public record ProcessSlots(int[] nodes, float[] shares, int[] cores, List<MemoryBinding> bindings) {
  public static ProcessSlots on(int[] nodes) {
    return new ProcessSlots(nodes, new float[0], new int[0], List.of());
  }

  int coresOf(int process) {
    return cores.length == 0 ? 1 : cores[process];
  }

  /** Returns the slot of one process, so that it can be released alone. */
  public ProcessSlots only(int process) {
    return new ProcessSlots(
        new int[] {nodes[process]}, new float[0], new int[] {coresOf(process)}, List.of());
  }
}
