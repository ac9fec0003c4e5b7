package org.fujizuka.runtime.batch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.files.JobFiles;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.JobId;
import org.fujizuka.jobs.pjsub.SubJobs;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.runtime.hosts.HostFailure;
import org.fujizuka.runtime.hosts.Hosts;
import org.fujizuka.runtime.hosts.ProgressListener;
import org.fujizuka.runtime.job.NodeFailure;
import org.fujizuka.runtime.job.Scheduler;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.script.Cleanup;
import org.fujizuka.runtime.spool.SpoolEntry;
import org.fujizuka.runtime.submission.AcceptedJob;
import org.fujizuka.runtime.submission.JobSpec;
import org.fujizuka.runtime.submission.MachineChoice;
import org.fujizuka.runtime.submission.Variation;
import org.fujizuka.runtime.submission.Work;
import org.jspecify.annotations.Nullable;

/** Jobs that are submitted together to one machine, from their verdicts to their reports. */
public final class Batch {
  /** A recording takes memory, and a report shows no more jobs than this. */
  public static final int MOST_RECORDED_JOBS = 16;

  private static final int MOST_SCRIPT_JOBS = 1_000;

  /** A job or a refused submission, and how many of its findings the listener has been told. */
  private final class Entry {
    private final String name;
    private final Findings findings;
    private final Supplier<JobReport> report;
    private int told;

    Entry(String name, Findings findings, Supplier<JobReport> report) {
      this.name = name;
      this.findings = findings;
      this.report = report;
    }

    void tellFindings() {
      List<Findings.Entry> all = findings.entries();
      all.subList(told, all.size()).forEach(finding -> listener.onFinding(name, finding));
      told = all.size();
    }
  }

  /** Passes the progress on until a signal, after which it would show only the jobs' killing. */
  private final class Progress implements ProgressListener {
    private final List<QueuedJob> accepted;

    Progress(List<QueuedJob> accepted) {
      this.accepted = accepted;
    }

    @Override
    public void update(double virtualSeconds, long messages) {
      if (!cleanup.isSignalled()) {
        listener.update(virtualSeconds, messages);
        accepted.forEach(QueuedJob::flushRankZero);
      }
    }

    @Override
    public void stage(String text, double fractionDone) {
      if (!cleanup.isSignalled()) {
        listener.stage(text, fractionDone);
      }
    }

    @Override
    public void forecast(String line) {
      listener.forecast(line);
    }

    @Override
    public void timeLimit(double virtualSeconds) {
      listener.timeLimit(virtualSeconds);
    }
  }

  private final JobSpec first;
  private final Optional<SpoolEntry> spooled;
  private final Cleanup cleanup;
  private final BatchListener listener;
  private final List<Entry> entries = new ArrayList<>();
  private final List<QueuedJob> jobs = new ArrayList<>();
  private final List<ScriptJob> steps = new ArrayList<>();
  private @Nullable Machine machine;
  private @Nullable String refusedStep;

  /**
   * Judges the jobs. The machine and the scattering are those of the first.
   *
   * @param spooled where the jobs' states are kept, under {@code pjsub}
   */
  public Batch(
      List<JobSpec> specs, Optional<SpoolEntry> spooled, Cleanup cleanup, BatchListener listener) {
    first = specs.getFirst();
    this.spooled = spooled;
    this.cleanup = cleanup;
    this.listener = listener;
    specs.forEach(this::submit);
    entries.forEach(Entry::tellFindings);
  }

  private void submit(JobSpec spec) {
    Findings findings =
        spec.work() instanceof Work.Judged judged ? judged.accepted().findings() : new Findings();
    String name = spec.work().name();
    try {
      machine = machine == null ? first.machine() : machine;
      MachineChoice own = spec.machineChoice();
      if (!own.equals(first.machineChoice())
          && (own.machine().isPresent() || own.site().isPresent())) {
        findings.warn(
            "jobs that run together share the first one's machine and site, so this job's own have"
                + " no effect.");
      }
      if (!spec.hasScript()) {
        add(
            name,
            new ProgramJob(withinRecordingLimit(spec), spec.submit(machine, findings), findings));
      } else {
        addScript(spec, spec.judge(machine, findings));
      }
    } catch (BadInput refusal) {
      findings.refuse(refusal);
      entries.add(
          new Entry(
              name,
              findings,
              () -> JobReport.unrun(name, findings, JobStatus.REFUSED, Optional.empty())));
      if (spec.words().contains(AcceptedJob.STEP) && refusedStep == null) {
        refusedStep = name;
        if (!AcceptedJob.isOverLimit(refusal)) {
          steps.forEach(earlier -> earlier.refuse(notSubmitted(name)));
          steps.clear();
        }
      }
    }
  }

  private static BadInput notSubmitted(String refused) {
    return new BadInput("this step is not submitted, since " + refused + " is refused. Mend that.");
  }

  private JobSpec withinRecordingLimit(JobSpec spec) {
    return jobs.size() < MOST_RECORDED_JOBS
        ? spec
        : spec.varied(Variation.NONE, spec.chance(), Recording.OFF);
  }

  private void add(String name, QueuedJob job) {
    jobs.add(job);
    entries.add(new Entry(name, job.findings(), job::report));
  }

  private void addScript(JobSpec spec, AcceptedJob accepted) {
    SubJobs parts = accepted.subJobs();
    if (accepted.isStep() && refusedStep != null) {
      throw notSubmitted(refusedStep);
    } else if (jobs.size() + parts.last() - parts.first() >= MOST_SCRIPT_JOBS) {
      throw new BadInput(
          "one run takes at most " + MOST_SCRIPT_JOBS + " jobs and sub-jobs. Try a part of them.");
    }
    List<ScriptJob> before = accepted.isStep() ? List.copyOf(steps) : List.of();
    JobId firstId =
        spooled.map(SpoolEntry::id).orElseGet(() -> firstId(spec.directory(), accepted, before));
    ScriptJob.Context context =
        new ScriptJob.Context(cleanup, spooled, listener::onInteractiveMessage);
    for (int more = 0; more <= parts.last() - parts.first(); more++) {
      JobId id = new JobId(firstId.number(), firstId.model(), firstId.index() + more);
      ScriptJob job = new ScriptJob(withinRecordingLimit(spec), accepted, id, before, context);
      add(spec.work().name(), job);
      if (accepted.isStep()) {
        steps.add(job);
      }
    }
  }

  private JobId firstId(Path directory, AcceptedJob accepted, List<ScriptJob> before) {
    SubJobs parts = accepted.subJobs();
    if (before.isEmpty()) {
      int number =
          cleanup.acquire(
              () -> JobFiles.claimId(directory, 0), id -> JobFiles.release(directory, id));
      return new JobId(number, parts.model(), Math.max(0, parts.first()));
    }
    JobId last = before.getLast().id();
    return new JobId(
        last.number(),
        last.model(),
        accepted.joining(last.number()).subJobs().numberAfter(last.index()));
  }

  /**
   * Runs the accepted jobs. Throws {@link HostFailure} if the workers fail, after the listener has
   * had every report.
   *
   * @param hosts opens the hosts, given where their warnings go. It is called only if a job is
   *     accepted
   */
  public void run(Function<Consumer<String>, Hosts> hosts, Optional<NodeFailure> failure) {
    List<QueuedJob> accepted = unfinished();
    try {
      if (!accepted.isEmpty()) {
        Hosts opened = hosts.apply(warning -> warn(accepted.getFirst(), warning));
        Scheduler.run(
            opened, accepted, failure, first.chance().scatterSeed(), new Progress(accepted));
      }
    } catch (BadInput refusal) {
      unfinished().forEach(job -> job.refuse(refusal));
    } catch (HostFailure fault) {
      unfinished().forEach(job -> job.breakOff(fault.getMessage()));
      tellReports();
      throw fault;
    }
    tellReports();
  }

  private void warn(QueuedJob job, String warning) {
    job.findings().warn(warning);
    entries.forEach(Entry::tellFindings);
  }

  private List<QueuedJob> unfinished() {
    return jobs.stream().filter(job -> !job.isOver()).toList();
  }

  private void tellReports() {
    cleanup.yieldToSignal();
    for (Entry entry : entries) {
      entry.tellFindings();
      listener.onEnd(entry.report.get());
    }
  }
}
