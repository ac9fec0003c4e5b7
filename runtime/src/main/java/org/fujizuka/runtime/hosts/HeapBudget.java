package org.fujizuka.runtime.hosts;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.torus.Block;

/** Refuses a launch whose actors would not fit the heaps, before any actor is created. */
public final class HeapBudget {
  // Measured with builtin:patterns, with room for the collector; docs/performance.md has the
  // method.
  private static final long BASE_BYTES = 32L << 20;
  private static final long BYTES_PER_BLOCK_NODE = 250;
  private static final long BYTES_PER_USED_NODE = 1_200;
  private static final long BYTES_PER_TNI = 1_200;
  private static final long BYTES_PER_RANK = 6_000;

  private HeapBudget() {}

  /** Each JVM gets an equal share of the actors, so the smallest heap sets the limit. */
  public static void require(
      Machine machine, Block block, int ranks, int jobNodes, List<Long> heaps) {
    long nodes = Math.min(ranks, jobNodes);
    long tnis = Math.min(ranks, nodes * machine.network().tnis());
    long all =
        BYTES_PER_BLOCK_NODE * block.nodes()
            + BYTES_PER_USED_NODE * nodes
            + BYTES_PER_TNI * tnis
            + BYTES_PER_RANK * ranks;
    long needed = BASE_BYTES + all / heaps.size();
    long heap = Collections.min(heaps);
    if (needed > heap) {
      // The JVM reports its heap less one survivor space, so the advice allows for that.
      throw new BadInput(
          String.format(
              Locale.ROOT,
              "%d ranks need about %.1f GiB of memory%s to emulate, and the heap has room for %.1f"
                  + " GiB. Set FUJIZUKA_HEAP=%dg (or java's -Xmx) on a host with that much, or use"
                  + " more workers or fewer ranks.",
              ranks,
              gibibytes(needed),
              heaps.size() == 1 ? "" : " on each of " + heaps.size() + " workers",
              gibibytes(heap),
              (long) Math.ceil(gibibytes(needed) * 9 / 8)));
    }
  }

  private static double gibibytes(long bytes) {
    return bytes / (double) (1L << 30);
  }
}
