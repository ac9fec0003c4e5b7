package org.fujizuka.jobs.placement;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.fujizuka.config.hardware.Processor;
import org.fujizuka.config.input.BadInput;

/**
 * Computes each process's share of its node from its cores and its NUMA policies, in the form that
 * {@link ProcessSlots} holds.
 */
record NumaShares(float[] shares, List<MemoryBinding> bindings) {
  /** {@code defaults} are the policies of a line that has none. */
  static NumaShares of(
      Processor processor,
      int[] nodes,
      int[] cores,
      List<Vcoord> lines,
      Map<String, String> defaults) {
    int groups = processor.memoryGroups();
    int groupCores = processor.groupCores();
    Map<Integer, int[]> nextOnNode = new HashMap<>();
    Map<Integer, int[]> sharers = new HashMap<>();
    int[] firstGroup = new int[nodes.length];
    for (int process = 0; process < nodes.length; process++) {
      // The node's next free group, for cyclic policies, and its next free core, for share_band.
      int[] next = nextOnNode.computeIfAbsent(nodes[process], _ -> new int[2]);
      String policy = policy(lines.get(process), defaults, Vcoord.NUMA);
      int spanned = Math.ceilDiv(cores[process], groupCores);
      if (policy.equals("simplex") && next[0] + spanned > groups) {
        throw new BadInput(
            "numanode_assign_policy=simplex gives each process whole NUMA nodes, and a node has "
                + groups
                + ". Put fewer processes on it, or use share_cyclic.");
      }
      firstGroup[process] = policy.equals("share_band") ? next[1] / groupCores : next[0];
      next[0] += spanned;
      next[1] += cores[process];
      for (int group = firstGroup[process]; group < firstGroup[process] + spanned; group++) {
        sharers.computeIfAbsent(nodes[process], _ -> new int[groups])[group % groups]++;
      }
    }
    float[] shares = new float[2 * nodes.length];
    List<MemoryBinding> bindings = new ArrayList<>();
    for (int process = 0; process < nodes.length; process++) {
      int[] users = requireNonNull(sharers.get(nodes[process]));
      double local =
          IntStream.range(
                  firstGroup[process],
                  firstGroup[process] + Math.ceilDiv(cores[process], groupCores))
              .mapToDouble(group -> 1.0 / groups / users[group % groups])
              .sum();
      String memory = policy(lines.get(process), defaults, Vcoord.MEMORY);
      int spanned = Math.ceilDiv(cores[process], groupCores);
      bindings.add(new MemoryBinding(firstGroup[process] % groups, spanned, memory));
      // A process that spans the node has no memory that is not local.
      double remote =
          spanned >= groups
              ? 0
              : memory.endsWith("nonlocal")
                  ? 1
                  : memory.equals("interleave_all") ? 1 - 1.0 / groups : 0;
      shares[2 * process] = cores[process] / (float) processor.cores();
      shares[2 * process + 1] =
          (float) (local / (1 - remote + remote / processor.remoteMemoryShare()));
    }
    return new NumaShares(
        shares,
        bindings.stream().anyMatch(MemoryBinding::isBound) ? List.copyOf(bindings) : List.of());
  }

  private static String policy(Vcoord line, Map<String, String> defaults, String name) {
    return line.policies().getOrDefault(name, defaults.getOrDefault(name, ""));
  }
}
