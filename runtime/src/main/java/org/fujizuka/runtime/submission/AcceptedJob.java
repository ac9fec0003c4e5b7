package org.fujizuka.runtime.submission;

import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.SubJobs;
import org.fujizuka.jobs.script.JobScript;

/** A script that PJM has accepted, with its job. */
public record AcceptedJob(JobScript script, Job job, SubJobs subJobs, Findings findings) {
  public static final String STEP = "--step";
  public static final String INTERACT = "--interact";

  /** The same script as a further step of the job with that number. */
  public AcceptedJob joining(int number) {
    return new AcceptedJob(script, job, subJobs.joining(number, job.options()), findings);
  }

  public boolean isStep() {
    return subJobs.model() == SubJobs.Model.ST;
  }

  /**
   * Whether a refusal is for a limit. PJM checks those last, when it has queued the earlier steps.
   */
  public static boolean isOverLimit(BadInput refusal) {
    return String.valueOf(refusal.getMessage()).matches("(?s)\\[ERR.] PJM 005[4-9] .*");
  }
}
