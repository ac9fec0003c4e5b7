package org.fujizuka.runtime.batch;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.mpi.internal.collective.selection.Algorithms;
import org.fujizuka.runtime.job.JobRun;
import org.fujizuka.runtime.job.Simulation;
import org.fujizuka.runtime.launch.Executable;
import org.fujizuka.runtime.launch.LaunchRequest;
import org.fujizuka.runtime.launch.World;
import org.fujizuka.runtime.output.CapturedOutput;
import org.fujizuka.runtime.programs.Programs;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.Termination;
import org.fujizuka.runtime.submission.JobSpec;
import org.fujizuka.runtime.submission.Work;
import org.jspecify.annotations.Nullable;

/** A job that is one launch of a loaded program, with no script. */
final class ProgramJob implements QueuedJob {
  private final JobSpec spec;
  private final Job job;
  private final Optional<SharedStatics> statics;
  private final Findings findings;
  private final CapturedOutput output = new CapturedOutput();
  private @Nullable Executable executable;
  private @Nullable JobReport report;
  private String reason = "";
  private Runnable preemption = () -> {};

  ProgramJob(JobSpec spec, Job job, Findings findings) {
    this.spec = spec;
    this.job = job;
    this.findings = findings;
    Optional<Work.Loaded> loaded =
        spec.work() instanceof Work.Loaded program ? Optional.of(program) : Optional.empty();
    statics = loaded.map(program -> new SharedStatics(program.origin()));
    try {
      executable = loaded.map(program -> program.executable().get()).orElse(null);
    } catch (BadInput refusal) {
      refuse(refusal);
    }
  }

  @Override
  public Findings findings() {
    return findings;
  }

  @Override
  public void refuse(BadInput refusal) {
    findings.refuse(refusal);
    report = JobReport.unrun(spec.work().name(), findings, JobStatus.REFUSED, Optional.of(job));
  }

  @Override
  public void breakOff(String message) {
    findings.error(message);
    report = JobReport.unrun(spec.work().name(), findings, JobStatus.FAILED, Optional.of(job));
  }

  @Override
  public void hold(String why) {
    reason = why;
  }

  @Override
  public JobReport report() {
    return requireNonNull(report);
  }

  @Override
  public Job job() {
    return job;
  }

  @Override
  public void begin(Job placed, Simulation simulation) {

    List<JobRun> made = new ArrayList<>(1);
    Consumer<Termination> finish =
        last -> made.getFirst().finish(last, termination -> close(made.getFirst(), termination));
    JobRun run =
        new JobRun(
            simulation,
            placed,
            new JobRun.Home(spec.chosenDirectory(), Optional.empty(), Map.of()),
            findings::warn,
            finish);
    made.add(run);
    run.record(spec.recording());
    preemption = run::preempt;
    try {
      LaunchRequest request =
          spec.work() instanceof Work.Relaunch again
              ? repeating(again.request(), run)
              : ofProgram(run);
      if (spec.startUp()) {
        var _ = run.start(request, false, finish);
      } else {
        run.launch(request, finish);
      }
    } catch (BadInput refusal) {
      run.finish(new Termination(JobStatus.REFUSED, 1, ""), _ -> refuse(refusal));
    }
  }

  private LaunchRequest ofProgram(JobRun run) {
    Job placed = run.job();
    World.Application all =
        new World.Application(
            placed.rankMap().processes(),
            requireNonNull(executable),
            placed.options().variables(),
            new byte[0]);
    return request(
        run,
        List.of(all),
        spec.chosenDirectory().orElse(Path.of("/")),
        placed.machine().mca(),
        LaunchRequest.Source.named(spec.work().name()));
  }

  private LaunchRequest repeating(LaunchRequest first, JobRun run) {
    return request(
        run,
        first.world().applications(),
        first.directory(),
        first.mca(),
        new LaunchRequest.Source(first.source().command(), first.source().line(), true));
  }

  private LaunchRequest request(
      JobRun run,
      List<World.Application> parts,
      Path directory,
      Mca mca,
      LaunchRequest.Source source) {
    run.requireRoom(parts);
    int[] counts = parts.stream().mapToInt(World.Application::ranks).toArray();
    return new LaunchRequest(
        directory,
        new World(run.slotAllocator().launch(counts, Optional.empty(), Map.of()), parts),
        mca.with(spec.variation().mca(), Algorithms.ALL, findings::warn),
        List.of(),
        output,
        command -> spawnable(command.words()),
        source);
  }

  private static Executable spawnable(List<String> words) {
    if (!words.getFirst().startsWith(Programs.BUILTIN)) {
      throw new BadInput(
          "a scenario cannot spawn '"
              + words.getFirst()
              + "'. Name builtin:NAME, or pass no words for its own program.");
    }
    return Executable.builtin(
        words.getFirst().substring(Programs.BUILTIN.length()), words.subList(1, words.size()));
  }

  private void close(JobRun run, Termination termination) {
    if (run.job().rankMap().processes() > 1) {
      statics.ifPresent(each -> each.warnOfChanges(findings::warn));
    }
    if (termination.outcome() != JobStatus.COMPLETED
        && termination.outcome() != JobStatus.REFUSED) {
      findings.error(termination.message());
    }
    report =
        new JobReport(
            spec.work().name(),
            findings,
            termination.outcome(),
            false,
            new JobReport.Times(run.waitedPs(), reason, run.elapsedPs()),
            Optional.of(run.job()),
            run.totals(),
            Optional.empty(),
            Optional.of(output),
            Optional.empty(),
            run.storage().perfReport());
  }

  @Override
  public void preempt() {
    preemption.run();
  }

  @Override
  public void abandon(String message) {
    refuse(new BadInput(message));
  }

  @Override
  public boolean isOver() {
    return report != null;
  }
}
