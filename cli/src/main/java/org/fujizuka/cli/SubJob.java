package org.fujizuka.cli;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.fujizuka.cli.compare.Variation;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.internal.Floor;
import org.fujizuka.cluster.internal.Scheduler;
import org.fujizuka.config.BadInput;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.JobId;
import org.fujizuka.jobs.StatsFile;
import org.fujizuka.jobs.StepRule;
import org.fujizuka.jobs.SubJobs;
import org.fujizuka.protocol.Recording;
import org.jspecify.annotations.Nullable;

/** One run of a script, from the queue to its report: a job, or a part of a bulk or a step job. */
final class SubJob implements Scheduler.Driver {
  /** What all that one command runs share. {@code entry} is present under {@code pjsub}. */
  record Context(
      Standing standing,
      Cleanup cleanup,
      Optional<SpoolEntry> entry,
      Variation variation,
      Recording recording) {
    Context unrecorded() {
      return new Context(standing, cleanup, entry, variation, Recording.OFF);
    }
  }

  final Request request;
  final JobId id;
  final Findings findings;
  final Terminal terminal;
  private final String script;
  private final Context context;

  /** The steps before it in this run. */
  private final List<SubJob> before;

  private String reason = "";
  private @Nullable ScriptRun running;
  private @Nullable JobReport report;
  private StepRule.@Nullable Earlier end;

  /** The first of a bulk job's parts has the script's findings. */
  SubJob(Request request, Terminal first, JobId id, List<SubJob> before, Context context) {
    this.request = request;
    this.id = id;
    this.before = before;
    this.context = context;
    script = first.name();
    boolean isFirst = id.model() != SubJobs.Model.BU || id.index() == request.subJobs().first();
    findings = isFirst ? request.findings() : new Findings();
    terminal = isFirst ? first : new Terminal(script, findings);
  }

  boolean isSpooled() {
    return context.entry().isPresent();
  }

  @Override
  public Job job() {
    return request.job();
  }

  @Override
  public boolean isDue() {
    if (!before.stream().allMatch(SubJob::isOver)) {
      reason = "STEP WAIT";
      return false;
    }
    List<StepRule.Earlier> earlier =
        Stream.concat(
                context.entry().stream().flatMap(entry -> entry.earlierSteps().stream()),
                before.stream().map(step -> requireNonNull(step.end)))
            .toList();
    Optional<StepRule.Scope> deleted = StepRule.deletes(request.subJobs().rules(), earlier);
    if (deleted.isPresent()) {
      findings.warn("step " + id + " is deleted, by how an earlier step ended.");
      close(
          JobReport.unrun(script, findings, Outcome.DELETED, Optional.of(job())),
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
  public void begin(Job placed, Floor floor) {
    try {
      context.entry().ifPresent(entry -> entry.begin(id));
      if (!placed.options().administrative().isEmpty()) {
        findings.warn(
            "the site's own options are not modelled and have no effect: "
                + String.join(", ", placed.options().administrative())
                + ".");
      }
      running = new ScriptRun(this, placed, floor, context);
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
      close(
          running.report(script, reason),
          usage.exitCode().orElse(1),
          usage.pjmCode().orElse(0),
          Optional.empty());
    }
  }

  void flushRankZero() {
    Optional.ofNullable(running).ifPresent(ScriptRun::flushRankZero);
  }

  @Override
  public void abandon(String message) {
    refuse(new BadInput(message));
  }

  void refuse(BadInput refusal) {
    findings.refuse(refusal);
    close(
        JobReport.unrun(script, findings, Outcome.REFUSED, Optional.of(job())),
        1,
        0,
        Optional.empty());
  }

  /** The workers have failed. */
  void breakOff(String message) {
    Optional.ofNullable(running).ifPresent(each -> each.breakOff(message));
    findings.error(message);
    close(
        JobReport.unrun(script, findings, Outcome.FAILED, Optional.of(job())),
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
    context.entry().ifPresent(entry -> entry.end(id, ended));
  }

  @Override
  public boolean isOver() {
    return report != null;
  }

  JobReport report() {
    return requireNonNull(report);
  }
}
