package org.fujizuka.tools.report.internal;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.Job;
import org.fujizuka.runtime.result.CodeProfile;
import org.fujizuka.runtime.result.LaunchProfile;
import org.fujizuka.runtime.result.TimeShares;
import org.fujizuka.runtime.result.Totals;

/**
 * What a section of the report can tell about a job that ran, whether or not it completed.
 *
 * @param job its machine, its options and its nodes
 * @param status as in the JSON result, such as {@code completed} or {@code deadlock}
 * @param totals the sums over all its launches: messages by protocol, memory and storage
 */
record RecordedJob(Job job, String status, long elapsedPs, Totals totals, TimeShares timeShares) {
  CodeProfile code() {
    return totals.use().code();
  }

  double joules() {
    return totals.use().joules(job, elapsedPs);
  }

  double seconds() {
    return Picos.toSeconds(elapsedPs);
  }

  /**
   * The times and the traffic of its last launch and of the longest others. It is empty if the job
   * started no MPI program.
   */
  List<LaunchProfile> launches() {
    return totals.profile().kept();
  }

  Optional<LaunchProfile> longestLaunch() {
    return launches().stream().max(Comparator.comparingLong(LaunchProfile::lengthPs));
  }
}
