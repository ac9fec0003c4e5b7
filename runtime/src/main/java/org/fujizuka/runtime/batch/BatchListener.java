package org.fujizuka.runtime.batch;

import org.fujizuka.jobs.input.Findings;
import org.fujizuka.runtime.hosts.ProgressListener;
import org.fujizuka.runtime.result.JobReport;

/** Is told what happens while jobs run, on the thread that runs them. */
public interface BatchListener extends ProgressListener {
  /** Each finding comes once, and before the end of its job. */
  void onFinding(String job, Findings.Entry finding);

  /** A line that PJM would print on the terminal of an interactive job. */
  void onInteractiveMessage(String line);

  /** The reports come when all jobs have ended, in the order of their submission. */
  void onEnd(JobReport report);
}
