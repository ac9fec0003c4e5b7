package org.fujizuka.runtime.batch;

import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.runtime.job.Scheduler;
import org.fujizuka.runtime.result.JobReport;

/** A job that PJM has accepted, from the queue to its report. */
interface QueuedJob extends Scheduler.Driver {
  Findings findings();

  /** Ends it without a run. */
  void refuse(BadInput refusal);

  /** Ends it because the workers have failed. */
  void breakOff(String message);

  /** Writes out what rank 0 has printed, so that a user can follow a long launch. */
  default void flushRankZero() {}

  /** Its report, once it is over. */
  JobReport report();
}
