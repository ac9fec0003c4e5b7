package org.fujizuka.protocol.run;

import java.util.List;
import org.fujizuka.kernel.WindowReport;
import org.fujizuka.protocol.disk.DiskCall;
import org.fujizuka.protocol.disk.DiskRequest;
import org.fujizuka.protocol.disk.DiskResult;
import org.jspecify.annotations.Nullable;

/** What the submitter and the workers of a run send each other, in order and of any size. */
public sealed interface RunMessage
    permits Step,
        Halt,
        RunMessage.WindowEnd,
        RunMessage.DiskCalls,
        RunMessage.DiskBlock,
        RunMessage.DiskResults,
        RunMessage.Start,
        RunMessage.Fetch,
        RunMessage.Resource,
        RunMessage.Output,
        RunMessage.Reached,
        RunMessage.Warning,
        RunMessage.Failed {
  /**
   * To each worker: an idle machine, to which {@link Step}s add launches. Each step is answered by
   * a {@link Halt}.
   *
   * @param machine the whole preset, as text
   * @param workers how many of the run's workers, from the first, have partitions
   * @param threads for each of them
   */
  record Start(
      String machine,
      int[] blockExtents,
      List<Outage> outages,
      int partitions,
      int workers,
      int threads)
      implements RunMessage {}

  /** To each other worker, after each window: this worker's sums, and its events for that one. */
  record WindowEnd(WindowReport report) implements RunMessage {}

  /**
   * To the submitter: send a class file or another resource of a program. A launch numbers its
   * applications from 0.
   */
  record Fetch(int launch, int application, String name) implements RunMessage {}

  /** A rank's call, and its launch. */
  record Queued(int launch, DiskRequest request) {}

  /**
   * To the submitter: queue these calls. The answer has the results of this worker's calls from
   * before a time.
   */
  record DiskCalls(List<Queued> calls, long beforePs) implements RunMessage {}

  /** To the submitter: move a block of a long transfer now. */
  record DiskBlock(int launch, int rank, DiskCall block) implements RunMessage {}

  /** The result of a rank's call. */
  record Finished(int launch, int rank, DiskResult result) {}

  /** The answer to {@link DiskCalls} or {@link DiskBlock}. */
  record DiskResults(List<Finished> results) implements RunMessage {}

  /** The answer to {@link Fetch}; null if there is no such resource. */
  record Resource(byte @Nullable [] bytes) implements RunMessage {}

  /** To the submitter: what ranks have printed. */
  record Output(List<Printed> pieces) implements RunMessage {}

  /** One write of a rank. */
  record Printed(int launch, int rank, boolean error, byte[] bytes) {}

  /** To the submitter: how far the launch has come. */
  record Reached(double seconds, long messages) implements RunMessage {}

  /** To the submitter: something that its user should know. */
  record Warning(String message) implements RunMessage {}

  /** To the submitter: the worker cannot carry out the launch, and another try would not help. */
  record Failed(String reason) implements RunMessage {}
}
