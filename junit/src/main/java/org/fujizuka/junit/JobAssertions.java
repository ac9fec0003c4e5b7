package org.fujizuka.junit;

import java.time.Duration;
import java.util.Locale;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Submission;
import org.opentest4j.AssertionFailedError;

/**
 * Assertions on the result of a job. Each of them also fails if the job has not completed, since a
 * job that was refused or has crashed shows nothing of its memory, its hangs or its time. A failure
 * quotes the job's findings.
 */
public final class JobAssertions {
  private static final double MIB = 1 << 20;

  private final Result result;

  private JobAssertions(Result result) {
    this.result = result;
  }

  public static JobAssertions assertThatJob(Result result) {
    return new JobAssertions(result);
  }

  /** Runs the job first. */
  public static JobAssertions assertThatJob(Submission job) {
    return new JobAssertions(job.run());
  }

  /** PJM accepts the job, and it ends without an error. */
  public JobAssertions completes() {
    return requireCompleted("complete");
  }

  /** PJM accepts the job, and no node runs out of memory. */
  public JobAssertions fits() {
    return requireCompleted("fit its nodes");
  }

  /** No node holds more than so many bytes at any time. */
  public JobAssertions fitsIn(long bytesPerNode) {
    return require(
        result.peakMemoryBytes() <= bytesPerNode,
        String.format(
            Locale.ROOT,
            "fit in %.1f MiB a node, and its peak is %.1f MiB",
            bytesPerNode / MIB,
            result.peakMemoryBytes() / MIB));
  }

  /** Its ranks never deadlock, and it ends before its elapse limit. */
  public JobAssertions doesNotHang() {
    return requireCompleted("end without a hang");
  }

  /** Its virtual time, start-up included, is under a limit. */
  public JobAssertions takesLessThan(Duration limit) {
    double seconds = limit.toSeconds() + limit.toNanosPart() / 1e9;
    return require(
        result.seconds() < seconds, String.format(Locale.ROOT, "take less than %.9f s", seconds));
  }

  /** The emulator has nothing to warn of, such as a part of the job that it does not model. */
  public JobAssertions hasNoWarnings() {
    return require(result.findings().isEmpty(), "have no warnings");
  }

  /** The result, for further assertions. */
  public Result result() {
    return result;
  }

  private JobAssertions requireCompleted(String expectation) {
    return require(true, expectation);
  }

  private JobAssertions require(boolean holds, String expectation) {
    if (!holds || result.outcome() != Outcome.COMPLETED) {
      throw new AssertionFailedError(
          result.name() + " should " + expectation + ". It ended as " + result);
    }
    return this;
  }
}
