package org.fujizuka.actors.node;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import org.fujizuka.actors.launch.PartitionContext;
import org.fujizuka.config.units.Sizes;
import org.fujizuka.jobs.placement.MemoryBinding;
import org.fujizuka.protocol.NodeMessage;
import org.fujizuka.protocol.RankMessage;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.result.Notice;
import org.jspecify.annotations.Nullable;

/**
 * Checks the memory that one launch's ranks hold on one node against the node's limits. It warns
 * near a limit, and kills the ranks above one.
 */
final class NodeMemory {
  /** The shell's status for a process that was killed. */
  private static final int KILLED = 137;

  /** A node within this distance of a limit gets a warning. No time depends on it. */
  private static final int MARGIN_PERCENT = 5;

  private final PartitionContext context;
  private final int launch;
  private final int node;
  private final long addedCacheBytes;
  private final MemoryLedger ledger = new MemoryLedger();

  /** Null unless a rank of the launch is bound to some of its node's memory. */
  private @Nullable MemoryGroups groups;

  /** The ranks that were not spawned, which have the lowest indices. */
  private int launchedRanks;

  private boolean ranOut;

  /** For the current launch and node. */
  NodeMemory(PartitionContext context, long addedCacheBytes) {
    this.context = context;
    this.addedCacheBytes = addedCacheBytes;
    launch = context.timeline().launch();
    node = context.timeline().node();
  }

  int launch() {
    return launch;
  }

  long totalBytes() {
    return ledger.totalBytes();
  }

  private long usableBytes() {
    return Math.max(0, context.machine().processor().usableMemoryBytes() - addedCacheBytes);
  }

  void addRanks(int ranks, boolean spawned) {
    ledger.addRanks(ranks);
    launchedRanks += spawned ? 0 : ranks;
  }

  /** Frees the memory of a rank that has ended, if it was spawned. Returns whether it was. */
  boolean releaseIfSpawned(int index) {
    if (index < launchedRanks) {
      return false;
    }
    ledger.update(new NodeMessage.MemoryUse(index, 0, 0, 0));
    if (groups != null) {
      groups.hold(index, 0);
    }
    return true;
  }

  void bind(int index, MemoryBinding binding) {
    if (groups == null) {
      groups = new MemoryGroups(context.machine().processor().memoryGroups(), usableBytes());
    }
    groups.bind(index, binding);
  }

  /** {@code othersBytes} is what other launches hold on the node. */
  void update(NodeMessage.MemoryUse use, long othersBytes) {
    if (ranOut) {
      return;
    }
    int index = use.rankIndex();
    long limitBytes = Math.min(usableBytes(), context.plan().resources().memoryLimitBytes());
    ledger.update(use);
    long bytes = ledger.totalBytes() + othersBytes;
    context.counters().noteMemory(node, Math.min(bytes, limitBytes));
    if (bytes > limitBytes) {
      kill(
          index,
          LaunchResult.Cause.MEMORY,
          "ran out of memory: its ranks hold "
              + MemoryLedger.mebibytes(ledger.totalBytes())
              + " of "
              + MemoryLedger.mebibytes(limitBytes)
              + " (PJM CODE 12).",
          (limitBytes < usableBytes() ? " That limit is the job's own -L node-mem." : "")
              + (addedCacheBytes > 0 ? " A smaller --llio cn-cache-size leaves more, too." : "")
              + (othersBytes > 0
                  ? " Another mpiexec holds " + Sizes.text(othersBytes) + " there."
                  : ""));
      return;
    }
    warnIfNear(index, "its node", bytes, limitBytes);
    if (groups != null) {
      updateGroups(groups, index, MemoryLedger.bytes(use));
    }
  }

  private void updateGroups(MemoryGroups cmgs, int index, long bytes) {
    long lacking = cmgs.hold(index, bytes);
    int[] bounds = cmgs.bounds(index);
    if (bounds.length == 0) {
      return;
    }
    String name =
        "CMG " + Arrays.stream(bounds).mapToObj(String::valueOf).collect(Collectors.joining("+"));
    if (lacking == 0) {
      warnIfNear(index, "its " + name, cmgs.heldBytes(bounds), cmgs.limitBytes(bounds));
      return;
    }
    kill(
        index,
        LaunchResult.Cause.BOUND_MEMORY,
        String.format(
            Locale.ROOT,
            "ran out of memory in %s, to which %s binds rank %d: its ranks need %s of %s there (PJM"
                + " CODE 23).",
            name,
            cmgs.policy(index),
            rankAt(index),
            MemoryLedger.mebibytes(cmgs.heldBytes(bounds) + lacking),
            MemoryLedger.mebibytes(cmgs.limitBytes(bounds))),
        " Under the default policy, localalloc, a rank also takes from the other CMGs.");
  }

  private void warnIfNear(int index, String holder, long bytes, long limitBytes) {
    if (100 * (limitBytes - bytes) > MARGIN_PERCENT * limitBytes) {
      return;
    }
    context
        .counters()
        .warnNearlyFull(
            node,
            bytes / (double) limitBytes,
            () ->
                new Notice(
                    Notice.Kind.NEARLY_FULL,
                    rankAt(index),
                    1,
                    String.format(
                        Locale.ROOT,
                        "%s held %s of %s of memory, which is within %d %% of the limit. On a real"
                            + " node, fragmentation may leave less, and the job is then killed."
                            + " Use less memory, or more nodes.",
                        holder,
                        MemoryLedger.mebibytes(bytes),
                        MemoryLedger.mebibytes(limitBytes),
                        MARGIN_PERCENT)));
  }

  /** The ranks stop at once, so that none goes on to fill the host with what it has allocated. */
  private void kill(int index, LaunchResult.Cause cause, String what, String advice) {
    ranOut = true;
    context.counters().dropNearlyFull(node);
    context
        .counters()
        .fail(
            new LaunchResult.Failure(
                context.reportArrivalPs(),
                rankAt(index),
                KILLED,
                cause,
                "node "
                    + context.platform().nodeId(node)
                    + " "
                    + what
                    + ledger.itemise(this::rankAt)
                    + advice));
    for (int each = 0; each < ledger.ranks(); each++) {
      context.postToRank(each, context.timeline().nowPs() + 1, RankMessage.Signal.KILL);
    }
  }

  private int rankAt(int index) {
    return context.plan().placement().rankAt(node, index);
  }
}
