package org.fujizuka.runtime.script;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.locks.LockSupport;
import org.fujizuka.bridge.process.HostCauses;
import org.fujizuka.bridge.toolchain.Toolchain;
import org.fujizuka.compute.ComputeMode;
import org.fujizuka.compute.ModelConstants;
import org.fujizuka.compute.ProcessShare;
import org.fujizuka.config.hardware.Processor;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.StatsFile;
import org.fujizuka.jobs.files.JobFiles;
import org.fujizuka.jobs.files.Staging;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.JobId;
import org.fujizuka.jobs.script.JobScript;
import org.fujizuka.jobs.script.LaunchLines;
import org.fujizuka.runtime.job.JobRun;
import org.fujizuka.runtime.job.Simulation;
import org.fujizuka.runtime.output.RankOutputFiles;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.Termination;
import org.fujizuka.runtime.shell.CleanScript;
import org.fujizuka.runtime.shell.CommandMemory;
import org.fujizuka.runtime.shell.NodeSizes;
import org.fujizuka.runtime.shell.ScriptClock;
import org.fujizuka.runtime.shell.Shell;
import org.fujizuka.runtime.shell.SitePaths;
import org.fujizuka.runtime.shell.StandIns;
import org.fujizuka.runtime.submission.JobSpec;
import org.fujizuka.runtime.submission.Substitutions;

/**
 * Runs a job's script against the machine's clock. The clock moves only while every process of the
 * script is blocked: then new calls are taken in the order of their text. So the result does not
 * depend on how the host schedules them.
 */
public final class ScriptRun implements StandInCalls.Script {
  private static final long FIRST_LOOK_NANOS = 100_000;
  private static final long LATER_LOOK_NANOS = 2_000_000;
  private static final int SIGKILL = 9;

  /**
   * A script that has waited for its nodes.
   *
   * @param spooled whether {@code pjsub} queued it, so that it may queue further jobs
   */
  public record Queued(
      JobSpec spec, JobScript script, JobId id, Findings findings, boolean spooled) {}

  private final Findings findings;
  private final Cleanup cleanup;
  private final JobFiles files;
  private final StandIns standIns;
  private final Staging staging;
  private final HostCauses host = HostCauses.fromNow();
  private final JobRun run;
  private final Mpiexec mpiexec;
  private final CleanScript clean;
  private final Shell shell;
  private final ScriptClock clock;
  private final StandInCalls calls;
  private final CommandMemory memory;
  private final ProgramProfiles profiles;
  private JobStatus outcome = JobStatus.COMPLETED;
  private OptionalInt exitCode = OptionalInt.empty();
  private int signal;
  private boolean awake = true;
  private boolean ended;
  private boolean over;

  /** Starts the script. Throws {@link BadInput} if it cannot. */
  public ScriptRun(Queued queued, Job job, Simulation simulation, Cleanup cleanup) {
    JobSpec spec = queued.spec();
    Substitutions substitutions = spec.substitutions();
    this.cleanup = cleanup;
    findings = queued.findings();
    JobScript script = queued.script();
    Path directory = spec.directory();
    Shell.requireInstalled(script);
    if (!script.choosesRankCount()) {
      simulation.requireRoom(job.rankMap().processes(), 0, job.allocation().nodes().length);
    }
    Path nodeLibrary = Toolchain.standard().nodeLibrary();
    standIns =
        cleanup.acquire(
            () -> StandIns.create(substitutions.substitutedNames(), queued.spooled(), nodeLibrary),
            StandIns::close);
    files =
        cleanup.acquire(
            () -> JobFiles.create(job.options(), script, directory, queued.id()),
            JobFiles::release);
    staging =
        cleanup.acquire(
            () -> Staging.begin(job.options().staging(), files, job.rankMap().processes()),
            Staging::remove);
    run =
        new JobRun(
            simulation,
            job,
            new JobRun.Home(
                Optional.of(directory),
                Optional.of(standIns.scratch()),
                substitutions.directories(standIns)),
            findings::warn,
            this::kill);
    run.record(spec.recording());
    try {
      SitePaths paths = new SitePaths(run.storage().host(), standIns.emptyFile(), files.out());
      memory = new CommandMemory(job, standIns.scratch(), findings::warn);
      profiles = new ProgramProfiles(standIns.scratch(), spec.timeFactors());
      Map<String, String> variables = variablesOf(paths, job);
      String constants = addModel(variables, substitutions);
      ScriptContext context =
          new ScriptContext(run, files, standIns, substitutions, paths, findings, constants);
      Optional<LaunchLines> lines =
          Optional.of(script).filter(_ -> run.isRecorded()).map(LaunchLines::new);
      mpiexec =
          cleanup.acquire(() -> new Mpiexec(context, spec.variation(), lines), Mpiexec::flush);
      clean =
          cleanup.acquire(() -> CleanScript.of(script, standIns.scratch()), CleanScript::remove);
      shell =
          cleanup.acquire(
              () ->
                  Shell.start(
                      job,
                      script.shell(),
                      clean.path(),
                      staging.directory(),
                      files,
                      standIns,
                      variables,
                      findings::warn),
              Shell::kill);
      clock = shell.clockOf(run);
      calls = new StandInCalls(context, mpiexec, clock, this);
      run.listen(this::onSignal);
    } catch (BadInput refusal) {
      run.finish(new Termination(JobStatus.REFUSED, 1, ""), _ -> {});
      throw refusal;
    }
  }

  private Map<String, String> variablesOf(SitePaths paths, Job job) {
    Map<String, String> variables = new HashMap<>(paths.variables());
    variables.putAll(memory.variables());
    variables.putAll(NodeSizes.variables(job.machine().processor()));
    variables.putAll(profiles.variables());
    return variables;
  }

  /**
   * Gives the script's own commands the processor model, with all of the first node. Returns the
   * constants that hold for the whole job.
   */
  private String addModel(Map<String, String> variables, Substitutions substitutions) {
    Job job = run.job();
    Processor processor = job.machine().processor();
    String constants =
        substitutions.computeMode() == ComputeMode.MODEL
            ? ModelConstants.ofJob(processor, job.ecoState(), job.elapseSeconds())
            : "";
    ModelConstants.put(variables, constants, job.megahertz(), ProcessShare.ofWholeNode(processor));
    PowerVariable.addTo(variables, job);
    return constants;
  }

  /** Waits until the script is blocked in calls, or has ended. */
  public void settle() {
    for (long nanos = FIRST_LOOK_NANOS;
        awake && !ended;
        nanos = Math.min(2 * nanos, LATER_LOOK_NANOS)) {
      if (isAtLimit()) {
        LockSupport.parkNanos(nanos);
        settleAtLimit();
      } else if (shell.awaitExit(Duration.ofNanos(nanos))) {
        memory.check().ifPresentOrElse(this::kill, this::onExit);
      } else if ((calls.isWaiting() || standIns.hasCalls()) && clock.mayMove() && shell.isAlive()) {
        memory.check().ifPresentOrElse(this::kill, calls::take);
        awake = !calls.isWaiting();
      }
    }
  }

  private boolean isAtLimit() {
    return run.limit().reached().isPresent();
  }

  /** Ends the job early, because a later job needs its nodes. */
  public void preempt() {
    run.preempt();
  }

  private void onSignal(int number) {
    mpiexec.flush();
    wake();
    shell.signal(number, calls.reachLimit());
  }

  /** After the signal, the job lasts as long as any of its processes, and not only the script. */
  private void settleAtLimit() {
    if (!clock.mayMove()) {
      return;
    }
    calls.take();
    awake = false;
    if (!shell.hasProcesses()) {
      run.limit().reached().ifPresent(this::kill);
    }
  }

  private void onExit() {
    shell.settle();
    if (calls.hasMpiexec()) {
      fail("the script ended while an mpiexec ran in the background, which kills it. Add 'wait'.");
    }
    if (shell.exitStatus() != 0 && outcome == JobStatus.COMPLETED) {
      fail("the script exited with status " + shell.exitStatus() + ".");
    }
    exitCode = OptionalInt.of(shell.exitStatus());
    end(outcome == JobStatus.COMPLETED ? Termination.COMPLETED : Termination.failed(""));
  }

  @Override
  public void wake() {
    awake = true;
    clock.show();
  }

  @Override
  public void fail(String message) {
    if (!isAtLimit() || ended) {
      outcome = outcome == JobStatus.COMPLETED ? JobStatus.FAILED : outcome;
      findings.error(message);
    }
  }

  @Override
  public void hang(Termination deadlock) {
    outcome = JobStatus.DEADLOCK;
    findings.error(deadlock.message());
  }

  @Override
  public void kill(Termination termination) {
    if (!ended) {
      end(run.limit().reached().orElse(termination));
    }
  }

  /** Ends the script. The job itself ends once LLIO has written back what it holds. */
  private void end(Termination last) {
    ended = true;
    cleanup.yieldToSignal();
    signal =
        shell.isAlive() || !shell.awaitExit(Duration.ofMinutes(1)) ? SIGKILL : shell.endingSignal();
    if (signal == 0) {
      exitCode = OptionalInt.of(shell.exitStatus());
    }
    shell.kill();
    run.storage().common().inspect(run.simulation().nowPs());
    if (last.isAtLimit()) {
      run.stopWriteBack();
    }
    calls.cancelAll();
    run.finish(last, this::close);
  }

  private void close(Termination termination) {
    if (termination.killsJob()) {
      outcome = termination.outcome();
      if (outcome == JobStatus.REFUSED) {
        findings.refuse(new BadInput(termination.message()));
      } else {
        findings.error(termination.message());
      }
      shell.appendToErrors(termination.message());
    } else if (termination.outcome() != outcome) {
      fail(termination.message());
    }
    if (outcome == JobStatus.FAILED && host.hasRunOutOfMemory()) {
      findings.warn(
          "this host ran out of memory during the job and killed a process, so the failure may be"
              + " the host's. Try a smaller case.");
    }
    staging.end(fault -> findings.warn(fault.line(), fault.getMessage()));
    profiles.addTo(run, findings);
    if (outcome == JobStatus.COMPLETED) {
      profiles.warn(run.totals().use().code(), findings);
    }
    try {
      FinalFiles.write(run.job(), run, files, shell, usage());
    } catch (BadInput unwritable) {
      fail(unwritable.getMessage());
    }
    files.release();
    clean.remove();
    standIns.close();
    over = true;
  }

  public StatsFile.Usage usage() {
    return run.totals().usage(exitCode, outcome, run.elapsedPs(), run.limit().wasPreempted());
  }

  /** The signal that has ended the script, or 0. */
  public int signal() {
    return signal;
  }

  /** Kills the script because the workers have failed. */
  public void breakOff(String message) {
    cleanup.yieldToSignal();
    shell.kill();
    shell.appendToErrors("fujizuka: " + message);
  }

  /** Writes out what rank 0 has printed, so that a user can follow a long launch. */
  public void flushRankZero() {
    mpiexec.output().ifPresent(RankOutputFiles::flushRankZero);
  }

  public boolean isOver() {
    return over;
  }

  public JobReport report(String script, String reason) {
    return new JobReport(
        script,
        findings,
        outcome,
        false,
        new JobReport.Times(run.waitedPs(), reason, run.elapsedPs()),
        Optional.of(run.job()),
        run.totals(),
        Optional.of(files),
        mpiexec.output().map(output -> output),
        mpiexec.natives.compute(),
        run.storage().perfReport());
  }
}
