package org.fujizuka.tools.search;

import java.util.Optional;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.Result;

/** What a run of a job that has completed takes. {@code programSeconds} leaves out its start-up. */
public record Cost(double seconds, double programSeconds, double nodeHours, double joules) {
  /** Empty unless the job has completed. */
  public static Optional<Cost> of(Result result) {
    return Internals.reportOf(result)
        .allocation()
        .filter(_ -> result.outcome() == Outcome.COMPLETED)
        .map(
            nodes ->
                new Cost(
                    result.seconds(),
                    result.programSeconds(),
                    result.seconds() * nodes.allocated() / 3600,
                    result.energyJoules()));
  }

  Cost less(Cost other) {
    return new Cost(
        seconds - other.seconds,
        programSeconds - other.programSeconds,
        nodeHours - other.nodeHours,
        joules - other.joules);
  }

  /** This run and then another. */
  public Cost then(Cost next) {
    return new Cost(
        seconds + next.seconds,
        programSeconds + next.programSeconds,
        nodeHours + next.nodeHours,
        joules + next.joules);
  }
}
