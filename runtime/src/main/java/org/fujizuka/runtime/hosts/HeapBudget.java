package org.fujizuka.runtime.hosts;

import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.torus.Block;
import org.fujizuka.mpi.internal.process.RankProgram;
import org.fujizuka.runtime.launch.World;

/** Refuses a launch whose actors would not fit the heaps, before any actor is created. */
public final class HeapBudget {
  // Measured with builtin:patterns, with room for the collector; docs/performance.md has the
  // method.
  private static final long BASE_BYTES = 32L << 20;
  private static final long BYTES_PER_BLOCK_NODE = 250;
  private static final long BYTES_PER_USED_NODE = 1_200;
  private static final long BYTES_PER_TNI = 700;
  private static final long BYTES_PER_RANK = 2_600;
  private static final long BYTES_OF_REQUESTS = 2_000;
  private static final long BYTES_PER_STACK = 1_400;

  /** A recorded rank's critical path, the stamps of its messages, and its timeline. */
  private static final long BYTES_OF_RECORD = 7_500;

  /** The timelines of ranks and links are finer in a small launch, up to this much in all. */
  private static final long BYTES_OF_FINE_TIMELINES = 4_500;

  private static final long MOST_BYTES_OF_FINE_TIMELINES = 36L << 20;

  private static final double GIB = 1 << 30;

  private HeapBudget() {}

  /** What some programs' ranks take beyond the least that any rank does. */
  public static long extraBytesOf(List<World.Application> applications) {
    return applications.stream()
        .mapToLong(each -> extraBytes(each.executable().main().keeps()) * each.ranks())
        .sum();
  }

  /** What recording adds to a launch. */
  public static long recordBytes(int ranks) {
    return BYTES_OF_RECORD * ranks
        + Math.min(MOST_BYTES_OF_FINE_TIMELINES, BYTES_OF_FINE_TIMELINES * ranks);
  }

  static long extraBytes(RankProgram.Keeps keeps) {
    return switch (keeps) {
      case ONE_CALL -> 0;
      case REQUESTS -> BYTES_OF_REQUESTS;
      case STACK -> BYTES_OF_REQUESTS + BYTES_PER_STACK;
    };
  }

  /** The heap that the actors of so many ranks and nodes take, in all JVMs together. */
  public static long actorBytes(
      Machine machine, Block block, int ranks, long extraBytes, int jobNodes) {
    long nodes = Math.min(ranks, jobNodes);
    long tnis = Math.min(ranks, nodes * machine.network().tnis());
    return BYTES_PER_BLOCK_NODE * block.nodes()
        + BYTES_PER_USED_NODE * nodes
        + BYTES_PER_TNI * tnis
        + BYTES_PER_RANK * ranks
        + extraBytes;
  }

  /** What a heap has left for actors. */
  public static long roomBytes(long heapBytes) {
    return Math.max(1, heapBytes - BASE_BYTES);
  }

  /**
   * Refuses the ranks if a JVM cannot hold its share of the actors.
   *
   * @param shares empty if they can still be chosen to suit the heaps
   */
  public static void require(int ranks, long actorBytes, List<Long> heaps, List<Double> shares) {
    double roomBytes = heaps.stream().mapToLong(HeapBudget::roomBytes).sum();
    for (int jvm = 0; jvm < heaps.size(); jvm++) {
      long heap = heaps.get(jvm);
      double share = shares.isEmpty() ? roomBytes(heap) / roomBytes : shares.get(jvm);
      long needed = BASE_BYTES + Math.round(actorBytes * share);
      if (needed > heap) {
        throw refusal(ranks, needed, heap, heaps.size());
      }
    }
  }

  private static BadInput refusal(int ranks, long needed, long heap, int jvms) {
    // The JVM reports its heap less one survivor space, so the advice allows for that.
    return new BadInput(
        String.format(
            Locale.ROOT,
            "%d ranks need about %s of memory%s to emulate, and the heap has room for %s. Set"
                + " FUJIZUKA_HEAP=%dg (or java's -Xmx) on a host with that much, or use more"
                + " workers or fewer ranks.",
            ranks,
            size(needed, Math::ceil),
            jvms == 1 ? "" : " on one of " + jvms + " workers",
            size(heap, Math::floor),
            (long) Math.ceil(needed / GIB * 9 / 8)));
  }

  private static String size(long bytes, DoubleUnaryOperator rounding) {
    return bytes < GIB
        ? String.format(Locale.ROOT, "%.0f MiB", rounding.applyAsDouble(bytes / GIB * 1024))
        : String.format(Locale.ROOT, "%.1f GiB", rounding.applyAsDouble(bytes / GIB * 10) / 10);
  }
}
