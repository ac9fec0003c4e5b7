package org.fujizuka.cluster.internal;

import org.fujizuka.cluster.Outcome;
import org.fujizuka.config.BadInput;
import org.fujizuka.config.Picos;
import org.fujizuka.jobs.Job;

/** A node that goes down, which ends the job. {@code node} counts the job's nodes from 0. */
public record NodeFailure(int node, double seconds) {
  public NodeFailure {
    if (node < 0 || !(seconds >= 0)) {
      throw new IllegalArgumentException(
          "a failing node and its time are 0 or more, not " + node + " and " + seconds);
    }
  }

  /** The ending that it gives a job. */
  JobRun.Ending ending(Job job) {
    int[] nodes = job.allocation().nodes();
    if (node >= nodes.length) {
      throw new BadInput(
          "node "
              + node
              + " cannot fail, since the job's nodes are 0 to "
              + (nodes.length - 1)
              + ". Name one of those.");
    }
    return new JobRun.Ending(
        Outcome.NODE_FAILURE,
        Picos.ofSeconds(seconds),
        1,
        "the job was ended at "
            + seconds
            + " s, when its node "
            + node
            + " ("
            + job.machine().packaging().nodeId(job.allocation().block().coordinates(nodes[node]))
            + ") went down (PJM CODE 20).");
  }
}
