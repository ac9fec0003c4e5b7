package org.fujizuka.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.JobFiles;
import org.fujizuka.jobs.JobId;
import org.fujizuka.jobs.SubJobs;
import org.fujizuka.runtime.hosts.HostFailure;
import org.fujizuka.runtime.hosts.Hosts;
import org.fujizuka.runtime.job.NodeFailure;
import org.fujizuka.runtime.job.Scheduler;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.tools.report.internal.Page;
import org.jspecify.annotations.Nullable;

/** Scripts that are submitted together, from their verdicts to their reports. */
final class Batch {
  private static final int MOST_JOBS = 1_000;

  private final Supplier<Machine> machine;
  private final List<String> words;
  private final OptionalLong scatterSeed;
  private final SubJob.Context context;
  private final List<SubJob> jobs = new ArrayList<>();
  private final List<Terminal> terminals = new ArrayList<>();
  private final List<Supplier<JobReport>> reports = new ArrayList<>();
  private @Nullable String refusedStep;

  /** {@code words} are the command line's options for {@code pjsub}. */
  Batch(
      Supplier<Machine> machine,
      List<String> words,
      OptionalLong scatterSeed,
      SubJob.Context context) {
    this.machine = machine;
    this.words = words;
    this.scatterSeed = scatterSeed;
    this.context = context;
  }

  void submit(String script) {
    Findings findings = new Findings();
    admit(
        script,
        findings,
        () ->
            Request.judge(
                script,
                words,
                context.variation(),
                jobs.isEmpty() ? machine.get() : jobs.getFirst().job().machine(),
                scatterSeed,
                findings));
  }

  /** For a script that has been judged already. */
  void submit(String script, Request request) {
    admit(script, request.findings(), () -> request);
  }

  private void admit(String script, Findings findings, Supplier<Request> verdict) {
    Terminal terminal = new Terminal(script, findings);
    terminals.add(terminal);
    try {
      Request request = verdict.get();
      if (request.isStep() && refusedStep != null) {
        throw notSubmitted(refusedStep);
      }
      add(request, terminal);
    } catch (BadInput refusal) {
      findings.refuse(refusal);
      reports.add(() -> JobReport.unrun(script, findings, JobStatus.REFUSED, Optional.empty()));
      if (words.contains(Request.STEP) && refusedStep == null) {
        refusedStep = script;
        if (!Request.isOverLimit(refusal)) {
          jobs.forEach(earlier -> earlier.refuse(notSubmitted(script)));
          jobs.clear();
        }
      }
    }
  }

  private static BadInput notSubmitted(String refused) {
    return new BadInput("this step is not submitted, since " + refused + " is refused. Mend that.");
  }

  private void add(Request request, Terminal terminal) {
    SubJobs parts = request.subJobs();
    if (jobs.size() + parts.last() - parts.first() >= MOST_JOBS) {
      throw new BadInput(
          "one run takes at most " + MOST_JOBS + " jobs and sub-jobs. Try a part of them.");
    }
    List<SubJob> before =
        jobs.stream().filter(other -> request.isStep() && other.request.isStep()).toList();
    JobId first = context.entry().map(SpoolEntry::id).orElseGet(() -> firstId(request, before));
    for (int more = 0; more <= parts.last() - parts.first(); more++) {
      SubJob job =
          new SubJob(
              request,
              terminal,
              new JobId(first.number(), first.model(), first.index() + more),
              before,
              jobs.size() < Page.MOST_JOBS ? context : context.unrecorded());
      jobs.add(job);
      reports.add(job::report);
    }
  }

  private JobId firstId(Request request, List<SubJob> before) {
    SubJobs parts = request.subJobs();
    if (before.isEmpty()) {
      return new JobId(claimId(), parts.model(), Math.max(0, parts.first()));
    }
    JobId last = before.getLast().id;
    return new JobId(
        last.number(),
        last.model(),
        request.joining(last.number()).subJobs().numberAfter(last.index()));
  }

  private int claimId() {
    Path directory = Path.of("").toAbsolutePath();
    return context
        .cleanup()
        .acquire(() -> JobFiles.claimId(directory, 0), id -> JobFiles.release(directory, id));
  }

  void showVerdicts() {
    terminals.forEach(Terminal::showFindings);
  }

  /** Runs those that have been accepted, on hosts that are opened only if there is one. */
  void run(HostOptions.Opener opener, Optional<NodeFailure> failure) {
    if (jobs.isEmpty()) {
      return;
    }
    SubJob first = jobs.getFirst();
    try (ProgressLine bar = new ProgressLine()) {
      Hosts opened =
          opener.open(
              context.cleanup(),
              warning -> {
                first.findings.warn(warning);
                first.terminal.showFindings();
              });
      Scheduler.run(
          opened,
          jobs,
          failure,
          scatterSeed,
          (seconds, messages) -> {
            bar.update(seconds, messages);
            jobs.forEach(SubJob::flushRankZero);
          });
    } catch (BadInput refusal) {
      jobs.stream().filter(job -> !job.isOver()).forEach(job -> job.refuse(refusal));
    } catch (HostFailure fault) {
      jobs.stream()
          .filter(job -> !job.isOver())
          .forEach(job -> job.breakOff(String.valueOf(fault.getMessage())));
    }
  }

  void summarise(long startNanos) {
    for (SubJob job : jobs) {
      job.terminal.showFindings();
      job.terminal.summarise(job.report(), Duration.ofNanos(System.nanoTime() - startNanos));
    }
  }

  /** Once it has run. */
  List<JobReport> reports() {
    return reports.stream().map(Supplier::get).toList();
  }
}
