package org.fujizuka.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.locks.LockSupport;
import org.fujizuka.bridge.toolchain.Toolchain;
import org.fujizuka.cli.shell.CleanScript;
import org.fujizuka.cli.shell.CommandMemory;
import org.fujizuka.cli.shell.ScriptClock;
import org.fujizuka.cli.shell.Shell;
import org.fujizuka.cli.shell.SitePaths;
import org.fujizuka.cli.shell.StandIns;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.JobFiles;
import org.fujizuka.jobs.StatsFile;
import org.fujizuka.runtime.job.JobRun;
import org.fujizuka.runtime.job.Simulation;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.Termination;

/**
 * Runs a job's script against the machine's clock. The clock moves only while every process of the
 * script is blocked: then new calls are taken in the order of their text. So the result does not
 * depend on how the host schedules them.
 */
final class ScriptRun implements Calls.Script {
  private static final long FIRST_LOOK_NANOS = 100_000;
  private static final long LATER_LOOK_NANOS = 2_000_000;
  private static final int SIGKILL = 9;

  private final Request request;
  private final Findings findings;
  private final Cleanup cleanup;
  private final JobFiles files;
  private final StandIns standIns;
  private final JobRun run;
  private final Mpiexec mpiexec;
  private final CleanScript clean;
  private final Shell shell;
  private final ScriptClock clock;
  private final Calls calls;
  private final CommandMemory memory;
  private JobStatus outcome = JobStatus.COMPLETED;
  private OptionalInt exitCode = OptionalInt.empty();
  private int signal;
  private boolean awake = true;
  private boolean ended;
  private boolean over;

  /** Starts the script. Throws {@link BadInput} if it cannot. */
  ScriptRun(SubJob subJob, Job job, Simulation floor, SubJob.Context context) {
    Standing standing = context.standing();
    cleanup = context.cleanup();
    request = subJob.request;
    findings = subJob.findings;
    Path directory = Path.of("").toAbsolutePath();
    Shell.requireInstalled(request.script());
    if (!request.script().choosesRankCount()) {
      floor.requireRoom(job.rankMap().processes(), job.allocation().nodes().length);
    }
    Path nodeLibrary = Toolchain.standard().nodeLibrary();
    standIns =
        cleanup.acquire(
            () -> StandIns.create(standing.substitutedNames(), subJob.isSpooled(), nodeLibrary),
            StandIns::close);
    files =
        cleanup.acquire(
            () -> JobFiles.create(job.options(), request.script(), directory, subJob.id),
            JobFiles::release);
    run =
        new JobRun(
            floor,
            job,
            new JobRun.Home(
                Optional.of(directory),
                Optional.of(standIns.scratch()),
                standing.directories(standIns)),
            findings::warn,
            this::kill);
    run.record(context.recording());
    try {
      SitePaths paths = new SitePaths(run.storage().host(), standIns.emptyFile(), files.out());
      memory = new CommandMemory(job, standIns.scratch(), findings::warn);
      Map<String, String> variables = new HashMap<>(paths.variables());
      variables.putAll(memory.variables());
      JobPlace place = new JobPlace(run, files, standIns, standing, paths, findings);
      mpiexec = cleanup.acquire(() -> new Mpiexec(place, context.variation()), Mpiexec::flush);
      clean =
          cleanup.acquire(
              () -> CleanScript.of(request.script(), standIns.scratch()), CleanScript::remove);
      shell =
          cleanup.acquire(
              () ->
                  Shell.start(
                      job,
                      request.script().shell(),
                      clean.path(),
                      files,
                      standIns,
                      variables,
                      findings::warn),
              Shell::kill);
      clock = shell.clockOf(run);
      calls = new Calls(place, mpiexec, clock, this);
      run.listen(this::onSignal);
    } catch (BadInput refusal) {
      run.finish(new Termination(JobStatus.REFUSED, 1, ""), _ -> {});
      throw refusal;
    }
  }

  /** Waits until the script is blocked in calls, or has ended. */
  void settle() {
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

  /** A later job needs the nodes now. */
  void preempt() {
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
  public void kill(Termination ending) {
    if (!ended) {
      end(run.limit().reached().orElse(ending));
    }
  }

  /** The job ends once LLIO has written back what it holds. */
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

  private void close(Termination ending) {
    if (ending.killsJob()) {
      outcome = ending.outcome();
      if (outcome == JobStatus.REFUSED) {
        findings.refuse(new BadInput(ending.message()));
      } else {
        findings.error(ending.message());
      }
      shell.appendToErrors(ending.message());
    } else if (ending.outcome() != outcome) {
      fail(ending.message());
    }
    try {
      EndFiles.write(run.job(), run, files, shell, usage());
    } catch (BadInput unwritable) {
      fail(unwritable.getMessage());
    }
    files.release();
    clean.remove();
    standIns.close();
    over = true;
  }

  StatsFile.Usage usage() {
    return run.totals().usage(exitCode, outcome, run.elapsedPs(), run.limit().wasPreempted());
  }

  /** The signal that has ended the script, or 0. */
  int signal() {
    return signal;
  }

  /** The workers have failed. */
  void breakOff(String message) {
    cleanup.yieldToSignal();
    shell.kill();
    shell.appendToErrors("fujizuka: " + message);
  }

  /** Lets a user follow rank 0 while a long launch runs. */
  void flushRankZero() {
    mpiexec.output().ifPresent(RankFiles::flushRankZero);
  }

  boolean isOver() {
    return over;
  }

  JobReport report(String script, String reason) {
    return new JobReport(
        script,
        findings,
        outcome,
        false,
        new JobReport.Times(run.waitedPs(), reason, run.elapsedPs()),
        Optional.of(run.job()),
        run.totals(),
        Optional.of(files),
        mpiexec.output(),
        mpiexec.natives.computeFactor());
  }
}
