package org.fujizuka.junit;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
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

  private final List<Result> results;

  private JobAssertions(List<Result> results) {
    this.results = results;
  }

  public static JobAssertions assertThatJob(Result result) {
    return new JobAssertions(List.of(result));
  }

  /** Runs the job first. The assertions hold for every part of a bulk job. */
  public static JobAssertions assertThatJob(Submission job) {
    return new JobAssertions(job.runAll());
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
        result -> result.peakMemoryBytes() <= bytesPerNode,
        result ->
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
        result -> result.seconds() < seconds,
        _ -> String.format(Locale.ROOT, "take less than %.9f s", seconds));
  }

  /** The emulator has nothing to warn of, such as a part of the job that it does not model. */
  public JobAssertions hasNoWarnings() {
    return require(result -> result.findings().isEmpty(), _ -> "have no warnings");
  }

  /** The job's result, or those of a bulk job's parts, for further assertions. */
  public List<Result> results() {
    return results;
  }

  private JobAssertions requireCompleted(String expectation) {
    return require(_ -> true, _ -> expectation);
  }

  private JobAssertions require(Predicate<Result> holds, Function<Result, String> expectation) {
    for (Result result : results) {
      if (result.outcome() != Outcome.COMPLETED || !holds.test(result)) {
        String job = result.name() + result.jobId().map(id -> " (job " + id + ")").orElse("");
        throw new AssertionFailedError(
            job + " should " + expectation.apply(result) + ". It ended as " + result);
      }
    }
    return this;
  }
}
