package org.fujizuka.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fujizuka.cluster.ClusterException;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.internal.Hosts;
import org.fujizuka.cluster.internal.NodeFailure;
import org.fujizuka.cluster.internal.Scheduler;
import org.fujizuka.config.BadInput;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.JobFiles;
import org.fujizuka.jobs.JobId;
import org.fujizuka.jobs.SubJobs;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fujizuka run}: submits scripts, runs them on one machine and reports. */
@Command(
    name = "run",
    description =
        "Run job scripts, side by side on one machine. Their files go to the working directory.",
    customSynopsis = "fujizuka run [OPTIONS] [PJSUB OPTIONS] SCRIPT...",
    sortOptions = false,
    footer = {"", "Example: fujizuka run -L node=4x6x4:torus --mpi max-proc-per-node=4 job.sh"})
final class RunCommand implements Callable<Integer> {
  private static final int MOST_JOBS = 1_000;

  @Option(names = "--json", paramLabel = "FILE", description = "Write the result as JSON.")
  @Nullable Path json;

  @Mixin SiteOptions site = new SiteOptions();
  @Mixin Standing standing = new Standing();

  @Option(
      names = "--scatter",
      paramLabel = "SEED",
      description = "Spread a noncont job's nodes as on a busy machine.")
  @Nullable Long scatter;

  @Option(
      names = "--fail-node",
      paramLabel = "NODE@SECONDS",
      description =
          "Take a node down at a virtual time. The job's own count from 0, and its idle ones"
              + " follow.")
  @Nullable String failNode;

  @Option(names = "--spooled", hidden = true)
  @Nullable Path spooled;

  @Mixin HostOptions hosts = new HostOptions();

  @Parameters(
      paramLabel = "PJSUB OPTIONS",
      description = "As for pjsub; they win over the script's #PJM lines.")
  List<String> words = new ArrayList<>();

  private final List<SubJob> jobs = new ArrayList<>();
  private final List<Runnable> showings = new ArrayList<>();
  private final List<Supplier<JobReport>> reports = new ArrayList<>();

  @Override
  public Integer call() {
    long startNanos = System.nanoTime();
    HostOptions.Opener opener = Usage.checked(hosts::opener);
    List<String> scripts = Request.scripts(words, "run");
    Optional<NodeFailure> failure = Optional.ofNullable(failNode).map(RunCommand::failure);
    standing.check();
    Optional.ofNullable(json).ifPresent(file -> JsonResult.prepare(file, scripts));
    try (Cleanup cleanup = new Cleanup()) {
      SubJob.Context context =
          new SubJob.Context(standing, cleanup, Optional.ofNullable(spooled).map(SpoolEntry::new));
      scripts.forEach(script -> submit(script, context));
      showings.forEach(Runnable::run);
      if (!jobs.isEmpty()) {
        run(opener, cleanup, failure);
      }
    }
    for (SubJob job : jobs) {
      job.terminal.showFindings();
      job.terminal.summarise(job.report(), Duration.ofNanos(System.nanoTime() - startNanos));
    }
    List<JobReport> all = reports.stream().map(Supplier::get).toList();
    Optional.ofNullable(json).ifPresent(file -> JsonResult.write(file, all));
    return all.stream().mapToInt(JobReport::exitStatus).max().orElseThrow();
  }

  private static NodeFailure failure(String text) {
    Matcher parts = Pattern.compile("(\\d{1,9})@(\\d{1,9}(\\.\\d+)?)").matcher(text);
    if (!parts.matches()) {
      throw new Usage(
          "--fail-node is '" + text + "'. Write a node's number and a time, such as 3@12.5");
    }
    return new NodeFailure(Integer.parseInt(parts.group(1)), Double.parseDouble(parts.group(2)));
  }

  private OptionalLong seed() {
    return scatter == null ? OptionalLong.empty() : OptionalLong.of(scatter);
  }

  private void submit(String script, SubJob.Context context) {
    Findings findings = new Findings();
    Terminal terminal = new Terminal(script, findings);
    showings.add(terminal::showFindings);
    try {
      Request request =
          Request.judge(
              script,
              words,
              jobs.isEmpty() ? site.load() : jobs.getFirst().job().machine(),
              seed(),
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
      Path directory = Path.of("").toAbsolutePath();
      int number =
          context
              .entry()
              .map(entry -> entry.id().number())
              .orElseGet(
                  () ->
                      before.isEmpty()
                          ? context
                              .cleanup()
                              .acquire(
                                  () -> JobFiles.claimId(directory, 0),
                                  id -> JobFiles.release(directory, id))
                          : before.getFirst().id.number());
      int first =
          parts.first() >= 0
              ? parts.first()
              : context
                  .entry()
                  .map(entry -> entry.id().index())
                  .orElse(before.isEmpty() ? 0 : before.getLast().id.index() + 1);
      for (int index = first; index <= Math.max(first, parts.last()); index++) {
        SubJob job =
            new SubJob(request, terminal, new JobId(number, parts.model(), index), before, context);
        jobs.add(job);
        reports.add(job::report);
      }
    } catch (BadInput refusal) {
      findings.refuse(refusal);
      reports.add(() -> JobReport.unrun(script, findings, Outcome.REFUSED, Optional.empty()));
    }
  }

  private void run(HostOptions.Opener opener, Cleanup cleanup, Optional<NodeFailure> failure) {
    SubJob first = jobs.getFirst();
    try (ProgressLine bar = new ProgressLine()) {
      Hosts opened =
          opener.open(
              cleanup,
              warning -> {
                first.findings.warn(warning);
                first.terminal.showFindings();
              });
      Scheduler.run(
          opened,
          jobs,
          failure,
          seed(),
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
}
