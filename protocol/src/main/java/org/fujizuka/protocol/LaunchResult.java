package org.fujizuka.protocol;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a launch ended, and what the partitions of some or all of its JVMs counted. */
public record LaunchResult(Verdict verdict, long nowPs, List<Part> parts) implements RunMessage {
  /** Why the windows ended. */
  public enum Verdict {
    /** Every rank has ended, or the rest hang. */
    QUIET,
    ABORTED,
    OUT_OF_TIME,
    /** By the job's script. */
    KILLED
  }

  /** A failure, and when {@code mpiexec} hears of it. The first is the least. */
  public record Failure(long heardPs, int rank, int status, boolean outOfMemory, String message) {
    public static final Comparator<Failure> FIRST =
        Comparator.comparingLong(Failure::heardPs).thenComparingInt(Failure::rank);
  }

  /**
   * One partition's part.
   *
   * @param traffic bytes sent and bytes received, side by side for each node from {@code firstNode}
   * @param peakBytes the most memory that each of those nodes held
   * @param unfinished its ranks, or the servers of an errand, that have not finished
   */
  public record Part(
      int firstNode,
      long[] traffic,
      long[] peakBytes,
      Map<ActorKind, Integer> actors,
      long events,
      long deliveries,
      long messages,
      long digest,
      int unfinished,
      long lastFinishPs,
      @Nullable Failure failure,
      List<Stuck> stuck,
      List<Notice> notices,
      List<EagerWait> eagerWaits,
      Hindrance hindrance,
      List<Remains> remains) {}
}
