package org.fujizuka.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.fujizuka.cli.report.Report;
import org.fujizuka.cluster.ClusterException;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.internal.Hosts;
import org.fujizuka.cluster.internal.NodeFailure;
import org.fujizuka.cluster.internal.Scheduler;
import org.fujizuka.config.BadInput;
import org.fujizuka.config.Machine;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.JobFiles;
import org.fujizuka.jobs.JobId;
import org.fujizuka.jobs.SubJobs;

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
    Terminal terminal = new Terminal(script, findings);
    terminals.add(terminal);
    try {
      Request request =
          Request.judge(
              script,
              words,
              context.variation(),
              jobs.isEmpty() ? machine.get() : jobs.getFirst().job().machine(),
              scatterSeed,
              findings);
      SubJobs parts = request.subJobs();
      if (jobs.size() + parts.last() - parts.first() >= MOST_JOBS) {
        throw new BadInput(
            "one run takes at most " + MOST_JOBS + " jobs and sub-jobs. Try a part of them.");
      }
      List<SubJob> before =
          jobs.stream()
              .filter(
                  other ->
                      parts.model() == SubJobs.Model.ST && other.id.model() == SubJobs.Model.ST)
              .toList();
      int number =
          context
              .entry()
              .map(entry -> entry.id().number())
              .orElseGet(() -> before.isEmpty() ? claimId() : before.getFirst().id.number());
      int first =
          parts.first() >= 0
              ? parts.first()
              : context
                  .entry()
                  .map(entry -> entry.id().index())
                  .orElse(before.isEmpty() ? 0 : before.getLast().id.index() + 1);
      for (int index = first; index <= Math.max(first, parts.last()); index++) {
        SubJob job =
            new SubJob(
                request,
                terminal,
                new JobId(number, parts.model(), index),
                before,
                jobs.size() < Report.MOST_JOBS ? context : context.unrecorded());
        jobs.add(job);
        reports.add(job::report);
      }
    } catch (BadInput refusal) {
      findings.refuse(refusal);
      reports.add(() -> JobReport.unrun(script, findings, Outcome.REFUSED, Optional.empty()));
    }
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
    } catch (ClusterException fault) {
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
