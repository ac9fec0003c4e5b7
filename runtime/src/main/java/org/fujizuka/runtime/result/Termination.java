package org.fujizuka.runtime.result;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.fujizuka.mpi.internal.diagnosis.DeadlockReport;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.result.Stuck;

/**
 * How a launch or a job ended.
 *
 * @param exitStatus what {@code mpiexec} returns
 * @param message why it did not complete, or empty
 */
public record Termination(JobStatus outcome, int exitStatus, String message) {
  public static final Termination COMPLETED = new Termination(JobStatus.COMPLETED, 0, "");

  private static final int SIGNALLED = 128;

  public static Termination failed(String message) {
    return new Termination(JobStatus.FAILED, 1, message);
  }

  public static Termination ofSignal(int signal) {
    return new Termination(
        JobStatus.FAILED, SIGNALLED + signal, "its processes died of signal " + signal + ".");
  }

  /** Whether the job was cut off from outside, which stops its write-back too. */
  public boolean isAtLimit() {
    return outcome == JobStatus.ELAPSE_LIMIT || outcome == JobStatus.NODE_FAILURE;
  }

  /** Whether it ends the whole job, and not only a command of its script. */
  public boolean killsJob() {
    return outcome != JobStatus.COMPLETED && outcome != JobStatus.FAILED;
  }

  /** How a launch ended that nobody killed: by its first failure, in a deadlock, or completed. */
  public static Termination of(List<LaunchResult.Part> parts, int ranks) {
    Optional<LaunchResult.Failure> first =
        parts.stream()
            .map(LaunchResult.Part::failure)
            .filter(Objects::nonNull)
            .min(LaunchResult.Failure.FIRST);
    if (first.isPresent()) {
      return new Termination(
          switch (first.get().cause()) {
            case RANK -> JobStatus.FAILED;
            case MEMORY, BOUND_MEMORY -> JobStatus.OUT_OF_MEMORY;
            case NODE -> JobStatus.NODE_FAILURE;
          },
          first.get().status(),
          first.get().message());
    }
    List<Stuck> stuck = parts.stream().flatMap(part -> part.stuck().stream()).toList();
    return parts.stream().allMatch(part -> part.unfinished() == 0)
        ? COMPLETED
        : DeadlockReport.ofThreads(stuck)
            .map(Termination::failed)
            .orElseGet(
                () -> new Termination(JobStatus.DEADLOCK, 1, DeadlockReport.of(stuck, ranks)));
  }
}
