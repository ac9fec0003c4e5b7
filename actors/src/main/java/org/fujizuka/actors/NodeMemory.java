package org.fujizuka.actors;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import org.fujizuka.config.Machine;
import org.fujizuka.config.units.Sizes;
import org.fujizuka.jobs.placement.MemoryBinding;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.protocol.NodeMessage;
import org.fujizuka.protocol.RankMessage;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.result.Notice;

/** Judges what the ranks of the present event's launch hold on its node. */
final class NodeMemory {
  /** The shell's status for a process that was killed. */
  private static final int KILLED = 137;

  private static final int MARGIN_PERCENT = 5;

  private final Partition partition;
  private final MemoryLedger ledger;
  private final Machine machine;
  private final int node;
  private final long addedCacheBytes;

  NodeMemory(Partition partition, MemoryLedger ledger) {
    this.partition = partition;
    this.ledger = ledger;
    machine = partition.ground().machine();
    node = partition.timeline().node();
    addedCacheBytes = partition.plan().storage().addedCacheBytes();
  }

  private long usableBytes() {
    return Math.max(0, machine.processor().usableMemoryBytes() - addedCacheBytes);
  }

  void settle(int rankIndex, MemoryBinding home) {
    if (ledger.groups == null) {
      ledger.groups = new MemoryGroups(machine.processor().memoryGroups(), usableBytes());
    }
    ledger.groups.settle(rankIndex, home);
  }

  /** {@code othersBytes} is what other launches hold on the node. */
  void enter(NodeMessage.MemoryUse holding, long othersBytes) {
    if (ledger.ranOut) {
      return;
    }
    int index = holding.rankIndex();
    long limitBytes = Math.min(usableBytes(), partition.plan().booking().memoryLimitBytes());
    long bytes = ledger.enter(holding) + othersBytes;
    partition.tally().held(node, Math.min(bytes, limitBytes));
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
    if (ledger.groups != null) {
      enter(ledger.groups, index, MemoryLedger.bytes(holding));
    }
  }

  private void enter(MemoryGroups groups, int index, long bytes) {
    long lacking = groups.hold(index, bytes);
    int[] bounds = groups.bounds(index);
    if (bounds.length == 0) {
      return;
    }
    String name =
        "CMG " + Arrays.stream(bounds).mapToObj(String::valueOf).collect(Collectors.joining("+"));
    if (lacking == 0) {
      warnIfNear(index, "its " + name, groups.heldBytes(bounds), groups.limitBytes(bounds));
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
            groups.policy(index),
            placement().rankAt(node, index),
            MemoryLedger.mebibytes(groups.heldBytes(bounds) + lacking),
            MemoryLedger.mebibytes(groups.limitBytes(bounds))),
        " Under the default policy, localalloc, a rank also takes from the other CMGs.");
  }

  private void warnIfNear(int index, String holder, long bytes, long limitBytes) {
    if (100 * (limitBytes - bytes) > MARGIN_PERCENT * limitBytes) {
      return;
    }
    partition
        .tally()
        .nearlyFull(
            node,
            bytes / (double) limitBytes,
            () ->
                new Notice(
                    Notice.Kind.NEARLY_FULL,
                    placement().rankAt(node, index),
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
  private void kill(int index, LaunchResult.Cause cause, String verdict, String advice) {
    ledger.ranOut = true;
    partition.tally().ranOut(node);
    long nowPs = partition.timeline().nowPs();
    partition
        .tally()
        .fail(
            new LaunchResult.Failure(
                nowPs + machine.exitPs(),
                placement().rankAt(node, index),
                KILLED,
                cause,
                "node "
                    + machine.packaging().nodeId(partition.ground().block(), node)
                    + " "
                    + verdict
                    + ledger.itemise(each -> placement().rankAt(node, each))
                    + advice));
    for (int each = 0; each < ledger.ranks(); each++) {
      partition
          .timeline()
          .post(partition.plan().rankSlot(each), nowPs + 1, RankMessage.Signal.KILL);
    }
  }

  private Placement placement() {
    return partition.plan().placement();
  }
}
