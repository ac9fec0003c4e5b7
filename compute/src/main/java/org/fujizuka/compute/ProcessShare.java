package org.fujizuka.compute;

import org.fujizuka.config.hardware.Processor;

/**
 * What a process has of its node.
 *
 * @param groups the memory groups (CMGs) that its cores span
 * @param processesPerGroup how many processes share each of those, on average
 */
public record ProcessShare(int cores, int groups, double processesPerGroup) {
  /** The share of a process that has its node to itself. */
  public static ProcessShare ofWholeNode(Processor processor) {
    return of(processor, 1, new float[0], 0);
  }

  /**
   * Returns the share of one process of a launch.
   *
   * @param shares each process's share of its node's cores and of its bandwidth, in pairs, or empty
   *     if the processes of a node share it equally
   */
  public static ProcessShare of(Processor processor, int onNode, float[] shares, int process) {
    int all = processor.cores();
    int cores =
        Math.max(1, shares.length == 0 ? all / onNode : Math.round(all * shares[2 * process]));
    int groups = Math.min(processor.memoryGroups(), Math.ceilDiv(cores, processor.groupCores()));
    double sharers = shares.length == 0 ? onNode : 1 / shares[2 * process + 1];
    return new ProcessShare(
        cores, groups, Math.max(1, sharers * groups / processor.memoryGroups()));
  }
}
