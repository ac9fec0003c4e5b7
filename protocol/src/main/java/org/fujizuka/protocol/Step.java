package org.fujizuka.protocol;

import java.util.List;
import java.util.Map;

/**
 * What changes on the machine, and how far it then runs.
 *
 * @param leaving the launches to take away; then no time passes
 * @param untilPs it halts here at the latest
 */
public record Step(
    List<Arrival> arrivals,
    List<Offspring> offspring,
    List<Signal> signals,
    List<Integer> leaving,
    long untilPs)
    implements RunMessage {
  public static final int SIGTERM = 15;
  public static final int SIGXCPU = 24;

  /**
   * A launch, with its job's booking.
   *
   * @param routed the extents of the box that its routes stay in
   * @param beginPs when its job began
   * @param prefixes what stands before each line of output
   */
  public record Arrival(
      int launch,
      int[] routed,
      int[] shape,
      int[] nodeOfPosition,
      long beginPs,
      int megahertz,
      int ecoState,
      long memoryLimitBytes,
      long startPs,
      Cohort cohort,
      Map<String, String> mca,
      List<String> prefixes,
      StorageOrder storage,
      Recording recording) {}

  /** Spawned processes, which join a launch. */
  public record Offspring(int launch, long startPs, Cohort cohort) {}

  /** One of those two signals, sent to all the ranks of a launch. */
  public record Signal(int launch, long sentPs, int number) {}
}
