package org.fujizuka.tools.internal;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.fujizuka.cluster.Emulator;
import org.fujizuka.cluster.Finding;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.RunListener;
import org.fujizuka.cluster.Submission;
import org.fujizuka.compute.ComputeMode;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.jobs.pjsub.SubJobs;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.submission.JobSpec;
import org.fujizuka.runtime.submission.RecordCache;

/**
 * Runs one submission several times with changes, each time as a job of its own. The listener gets
 * each distinct finding only once, from the first run that has it.
 */
public final class RepeatedRuns {
  private final Submission submission;
  private final Emulator emulator;
  private final RunListener listener;
  private final Set<List<Object>> reported = new HashSet<>();
  private final RecordCache records;
  private boolean anyLaunch;

  public RepeatedRuns(Submission submission, Emulator emulator, RunListener listener) {
    this(submission, emulator, listener, new RecordCache());
  }

  /** {@code records} may have been filled on another emulator. */
  public RepeatedRuns(
      Submission submission, Emulator emulator, RunListener listener, RecordCache records) {
    this.records = records;
    this.submission = submission;
    this.emulator = emulator;
    this.listener = listener;
  }

  /**
   * Returns the job's options. If they cannot be read, or ask for a bulk job, it gives the findings
   * to the listener and throws {@link BadInput}.
   */
  public static PjsubOptions requireSingleJob(Submission submission, RunListener listener) {
    JobSpec spec = Internals.specOf(submission);
    Findings findings = new Findings();
    try {
      PjsubOptions options = spec.options(spec.machine(), findings);
      if (SubJobs.of(options).model() == SubJobs.Model.BU) {
        throw new BadInput(
            "a bulk job is many jobs. Try a copy without --bulk, and give its number with -x"
                + " PJM_BULKNUM=N.");
      }
      return options;
    } catch (BadInput refusal) {
      findings.refuse(refusal);
      findings
          .entries()
          .forEach(each -> listener.onFinding(submission.name(), Internals.findingOf(each)));
      throw refusal;
    }
  }

  /**
   * The same, but a native launch that an earlier run has recorded is replayed. Such a launch
   * leaves no output and cannot follow its data, so a run that then fails or hangs is made again
   * with its programs.
   */
  public Result replay(JobSpec changed) {
    int before = records.replays();
    Predicate<Result> isUnfair =
        result ->
            records.replays() > before
                && (result.outcome() == Outcome.FAILED
                    || result.outcome() == Outcome.DEADLOCK
                    || result.outcome() == Outcome.UNPREDICTABLE);
    Result result = run(changed.replaying(records), isUnfair);
    return isUnfair.test(result) ? run(changed) : result;
  }

  /** Runs {@code changed}, which is the submission's own description with some changes. */
  public Result run(JobSpec changed) {
    return run(changed, _ -> false);
  }

  private Result run(JobSpec changed, Predicate<Result> isDropped) {
    RunListener filter =
        new RunListener() {
          @Override
          public void onFinding(String jobName, Finding finding) {
            reportOnce(finding);
          }

          @Override
          public void onProgress(double virtualSeconds, long messages) {
            listener.onProgress(virtualSeconds, messages);
          }

          @Override
          public void onStage(String text, double fractionDone) {
            listener.onStage(text, fractionDone);
          }

          @Override
          public void onForecast(String line) {
            listener.onForecast(line);
          }

          @Override
          public void onTimeLimit(double virtualSeconds) {
            listener.onTimeLimit(virtualSeconds);
          }

          @Override
          public void onShutdown() {
            listener.onShutdown();
          }

          @Override
          public void onWorkerNews(String line) {
            listener.onWorkerNews(line);
          }

          @Override
          public void onInteractiveMessage(String line) {
            listener.onInteractiveMessage(line);
          }

          @Override
          public void onResult(Result result) {
            if (!isDropped.test(result)) {
              report(result);
            }
          }
        };
    return emulator.run(List.of(Internals.withSpec(submission, changed)), filter).getFirst();
  }

  private void report(Result result) {
    warnIfNotComparable(Internals.reportOf(result));
    result.findings().forEach(this::reportOnce);
    listener.onResult(result);
  }

  private void reportOnce(Finding finding) {
    if (reported.add(List.of(finding.severity(), finding.line(), finding.message()))) {
      listener.onFinding(submission.name(), finding);
    }
  }

  private void warnIfNotComparable(JobReport report) {
    Findings findings = report.findings();
    if (report.compute().filter(choice -> choice.mode() == ComputeMode.MEASURED).isPresent()) {
      findings.warn(
          "measured computation varies from run to run, so a small gain may be noise. Try it with"
              + " --compute model too.");
    }
    boolean launched = report.totals().programsPs() > 0;
    if (report.outcome() == JobStatus.COMPLETED && !launched && anyLaunch) {
      findings.warn(
          "this run started no MPI program, though an earlier one did. Let the script start afresh"
              + " on each run.");
    }
    anyLaunch |= launched;
  }
}
