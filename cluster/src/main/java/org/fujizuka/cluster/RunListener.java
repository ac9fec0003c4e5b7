package org.fujizuka.cluster;

/** Is told what happens while an {@link Emulator} runs jobs, on the thread that runs them. */
public interface RunListener {
  /** PJM's verdicts come before the run. Other findings come just before their job's result. */
  default void onFinding(String jobName, Finding finding) {}

  /**
   * Comes a few times a second during a long launch, with the messages that have been sent so far.
   */
  default void onProgress(double virtualSeconds, long messages) {}

  /** News of the workers, such as that the run waits for them. */
  default void onWorkerNews(String line) {}

  /** A line that PJM would print on the terminal of an interactive job. */
  default void onInteractiveMessage(String line) {}

  /**
   * The results come when all jobs have ended, even if the run then throws {@link
   * ClusterException}.
   */
  default void onResult(Result result) {}
}
