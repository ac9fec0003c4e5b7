package org.fujizuka.tools.report.internal;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.Job;
import org.fujizuka.runtime.result.CodeProfile;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.LaunchProfile;
import org.fujizuka.runtime.result.Totals;
import org.fujizuka.tools.search.Advice;

/**
 * What a section of the report can tell about a job that ran, whether or not it completed.
 *
 * @param job its machine, its options and its nodes
 * @param advice empty where none was sought
 */
record RecordedJob(Job job, JobReport report, Optional<Advice> advice) {
  /** The sums over all its launches: messages by protocol, memory and storage. */
  Totals totals() {
    return report.totals();
  }

  long elapsedPs() {
    return report.times().elapsedPs();
  }

  /** In a job that failed, ranks wait because of the failure, so their times explain nothing. */
  boolean hasRunFreely() {
    return report.outcome() == JobStatus.COMPLETED || report.outcome() == JobStatus.ELAPSE_LIMIT;
  }

  /** A node's ID and its coordinates, in the job's shape if it is one of the job's. */
  String describeNode(int node) {
    int[] nodes = job.allocation().nodes();
    OptionalInt position =
        IntStream.range(0, nodes.length).filter(each -> nodes[each] == node).findFirst();
    return job.nodeId(node)
        + (position.isEmpty()
            ? ""
            : " " + Numbers.coordinates(job.allocation().shape().coordinates(position.getAsInt())));
  }

  CodeProfile code() {
    return totals().use().code();
  }

  double joules() {
    return report.energyJoules();
  }

  double seconds() {
    return Picos.toSeconds(elapsedPs());
  }

  /**
   * The times and the traffic of its last launch and of the longest others. It is empty if the job
   * started no MPI program.
   */
  List<LaunchProfile> launches() {
    return totals().profile().kept();
  }
}
