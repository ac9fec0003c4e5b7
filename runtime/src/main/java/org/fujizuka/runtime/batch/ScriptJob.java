package org.fujizuka.runtime.batch;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.StatsFile;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.JobId;
import org.fujizuka.jobs.pjsub.StepRule;
import org.fujizuka.jobs.pjsub.SubJobs;
import org.fujizuka.jobs.queue.JobQueue;
import org.fujizuka.runtime.job.Simulation;
import org.fujizuka.runtime.output.AtomicFile;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.script.Cleanup;
import org.fujizuka.runtime.script.ScriptRun;
import org.fujizuka.runtime.spool.SpoolEntry;
import org.fujizuka.runtime.submission.AcceptedJob;
import org.fujizuka.runtime.submission.JobSpec;
import org.jspecify.annotations.Nullable;

/** One run of a script, from the queue to its report: a job, or a part of a bulk or a step job. */
final class ScriptJob implements QueuedJob {
  /**
   * What the jobs of one batch share.
   *
   * @param entry present under {@code pjsub}
   * @param terminal takes PJM's lines for an interactive job
   */
  record Context(Cleanup cleanup, Optional<SpoolEntry> entry, Consumer<String> terminal) {}

  private final JobSpec spec;
  private final AcceptedJob accepted;
  private final JobId id;
  private final Findings findings;
  private final String script;
  private final Context context;

  /** The steps before it in this run. */
  private final List<ScriptJob> before;

  private String reason = "";
  private int signal;
  private @Nullable ScriptRun running;
  private @Nullable JobReport report;
  private StepRule.@Nullable Earlier end;

  /**
   * Of a bulk job's parts, only the first gets the script's findings, so that each is shown once.
   */
  ScriptJob(JobSpec spec, AcceptedJob accepted, JobId id, List<ScriptJob> before, Context context) {
    this.spec = spec;
    this.accepted = accepted;
    this.id = id;
    this.before = before;
    this.context = context;
    script = spec.work().name();
    boolean isFirst = id.model() != SubJobs.Model.BU || id.index() == accepted.subJobs().first();
    findings = isFirst ? accepted.findings() : new Findings();

    announce("0000 pjsub Job " + id + " submitted.");
  }

  /** Prints one of PJM's lines on the terminal, if the job is interactive. */
  private void announce(String message) {
    if (accepted.job().isInteractive()) {
      context.terminal().accept("[INFO] PJM " + message);
    }
  }

  JobId id() {
    return id;
  }

  @Override
  public Findings findings() {
    return findings;
  }

  @Override
  public Job job() {
    return accepted.job();
  }

  @Override
  public boolean isDue() {
    if (context.entry().filter(entry -> entry.isDeleted(id)).isPresent()) {
      close(
          JobReport.unrun(script, findings, JobStatus.DELETED, Optional.of(job())),
          0,
          0,
          Optional.empty());
      return false;
    }
    if (!before.stream().allMatch(ScriptJob::isOver)) {
      reason = "STEP WAIT";
      return false;
    }
    List<StepRule.Earlier> earlier =
        Stream.concat(
                context.entry().stream().flatMap(entry -> entry.earlierSteps().stream()),
                before.stream().map(step -> requireNonNull(step.end)))
            .toList();
    Optional<StepRule.Scope> deleted = StepRule.deletes(accepted.subJobs().rules(), earlier);
    if (deleted.isPresent()) {
      findings.warn("step " + id + " is deleted, by how an earlier step ended.");
      close(
          JobReport.unrun(script, findings, JobStatus.DELETED, Optional.of(job())),
          0,
          StepRule.PJM_CODE,
          deleted);
    }
    return deleted.isEmpty();
  }

  @Override
  public void hold(String why) {
    if (!why.equals(reason)) {
      context.entry().ifPresent(entry -> entry.hold(id, why));
    }
    reason = why;
  }

  @Override
  public void begin(Job placed, Simulation simulation) {
    try {
      context.entry().ifPresent(entry -> entry.begin(id));
      if (!placed.options().administrative().isEmpty()) {
        findings.warn(
            "the site's own options are not modelled and have no effect: "
                + String.join(", ", placed.options().administrative())
                + ".");
      }
      announce("0081 .connected.");
      announce("0082 pjsub Interactive job " + id + " started.");
      running =
          new ScriptRun(
              new ScriptRun.Queued(
                  spec, accepted.script(), id, findings, context.entry().isPresent()),
              placed,
              simulation,
              context.cleanup());
    } catch (BadInput refusal) {
      refuse(refusal);
    }
  }

  @Override
  public void settle() {
    if (running != null) {
      running.settle();
    }
    if (running != null && running.isOver()) {
      StatsFile.Usage usage = running.usage();
      JobReport last = running.report(script, reason);
      signal = running.signal();
      context.entry().ifPresent(entry -> keepStatistics(entry, last, usage));
      announce("0083 pjsub Interactive job " + id + " completed.");
      close(last, usage.exitCode().orElse(1), usage.pjmCode().orElse(0), Optional.empty());
    }
  }

  private void keepStatistics(SpoolEntry entry, JobReport last, StatsFile.Usage usage) {
    AtomicFile.write(
        entry.statistics(id),
        out ->
            StatsFile.write(
                out, last.job().orElseThrow(), last.files().orElseThrow(), usage, true));
  }

  @Override
  public void preempt() {
    Optional.ofNullable(running).ifPresent(ScriptRun::preempt);
  }

  @Override
  public long patiencePs() {
    OptionalLong seconds = accepted.subJobs().waitSeconds();
    return job().isInteractive() && seconds.isPresent()
        ? seconds.getAsLong() * Picos.PER_SECOND
        : Long.MAX_VALUE;
  }

  @Override
  public void flushRankZero() {
    Optional.ofNullable(running).ifPresent(ScriptRun::flushRankZero);
  }

  @Override
  public void abandon(String message) {
    announce(
        "0080 pjsub Interactive job "
            + id
            + " is canceled due to the resource allocation timeout. The timeout period \"t\" can be"
            + " specified by \"--sparam wait-time=t\".");
    refuse(new BadInput(message));
  }

  @Override
  public void refuse(BadInput refusal) {
    findings.refuse(refusal);
    close(
        JobReport.unrun(script, findings, JobStatus.REFUSED, Optional.of(job())),
        1,
        0,
        Optional.empty());
  }

  @Override
  public void breakOff(String message) {
    Optional.ofNullable(running).ifPresent(each -> each.breakOff(message));
    findings.error(message);
    close(
        JobReport.unrun(script, findings, JobStatus.FAILED, Optional.of(job())),
        1,
        0,
        Optional.empty());
  }

  private void close(
      JobReport last, int exitStatus, int pjmCode, Optional<StepRule.Scope> deleted) {
    StepRule.Earlier ended = new StepRule.Earlier(id.index(), exitStatus, pjmCode, deleted);
    running = null;
    report = last;
    end = ended;
    SpoolEntry.Details details =
        new SpoolEntry.Details(
            signal,
            Math.ceilDiv(last.times().elapsedPs(), Picos.PER_SECOND),
            reasonFor(last.outcome(), pjmCode));
    context.entry().ifPresent(entry -> entry.end(id, ended, details));
  }

  private static String reasonFor(JobStatus outcome, int pjmCode) {
    return switch (outcome) {
      case ELAPSE_LIMIT ->
          pjmCode == JobQueue.PJM_CODE_EVICTED ? "ANOTHER JOB STARTED" : "ELAPSE LIMIT EXCEEDED";
      case OUT_OF_MEMORY -> "LIMIT OVER MEMORY";
      default -> "";
    };
  }

  @Override
  public boolean isOver() {
    return report != null;
  }

  @Override
  public JobReport report() {
    return requireNonNull(report);
  }
}
