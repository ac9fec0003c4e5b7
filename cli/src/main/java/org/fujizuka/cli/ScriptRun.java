package org.fujizuka.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import org.fujizuka.bridge.abi.Kit;
import org.fujizuka.cli.programs.NativePrograms;
import org.fujizuka.cli.shell.CleanScript;
import org.fujizuka.cli.shell.Shell;
import org.fujizuka.cli.shell.SitePaths;
import org.fujizuka.cli.shell.StandIns;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.internal.Ending;
import org.fujizuka.cluster.internal.Floor;
import org.fujizuka.cluster.internal.JobRun;
import org.fujizuka.config.BadInput;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.JobFiles;
import org.fujizuka.jobs.StatsFile;

/**
 * Runs a job's script against the machine's clock. The clock moves only while every process of the
 * script is blocked: then new calls are taken in the order of their text. So the result does not
 * depend on how the host schedules them.
 */
final class ScriptRun implements Calls.Script {
  private static final Duration POLL = Duration.ofMillis(2);

  private final Request request;
  private final Findings findings;
  private final Cleanup cleanup;
  private final JobFiles files;
  private final StandIns standIns;
  private final JobRun run;
  private final Mpiexec mpiexec;
  private final CleanScript clean;
  private final Shell shell;
  private final Calls calls;
  private Outcome outcome = Outcome.COMPLETED;
  private OptionalInt exitCode = OptionalInt.empty();
  private boolean awake = true;
  private boolean ended;
  private boolean over;

  /** Starts the script. Throws {@link BadInput} if it cannot. */
  ScriptRun(SubJob subJob, Job job, Floor floor, SubJob.Context context) {
    Standing standing = context.standing();
    cleanup = context.cleanup();
    request = subJob.request;
    findings = subJob.findings;
    Path directory = Path.of("").toAbsolutePath();
    Shell.requireInstalled(request.script());
    if (!request.script().choosesRankCount()) {
      floor.requireRoom(job.rankMap().processes(), job.allocation().nodes().length);
    }
    Path nodeLibrary = NativePrograms.library().resolveSibling(Kit.NODE_LIBRARY);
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
      SitePaths paths = new SitePaths(run.storage().host(), standIns.emptyFile());
      JobPlace place = new JobPlace(run, files, standIns, standing, paths, findings);
      mpiexec = cleanup.acquire(() -> new Mpiexec(place, context.variation()), Mpiexec::flush);
      calls = new Calls(place, mpiexec, this);
      clean =
          cleanup.acquire(
              () -> CleanScript.of(request.script(), standIns.scratch()), CleanScript::remove);
      shell =
          cleanup.acquire(
              () ->
                  Shell.start(job, request.script().shell(), clean.path(), files, standIns, paths),
              Shell::kill);
    } catch (BadInput refusal) {
      run.finish(new Ending(Outcome.REFUSED, 1, ""), _ -> {});
      throw refusal;
    }
  }

  /** Waits until the script is blocked in calls, or has ended. */
  void settle() {
    while (awake && !ended) {
      if (shell.awaitExit(POLL)) {
        onExit();
      } else if ((calls.isWaiting() || standIns.hasCalls()) && shell.isBlocked()) {
        calls.take();
        awake = !calls.isWaiting();
      }
    }
  }

  private void onExit() {
    shell.settle();
    if (calls.hasMpiexec()) {
      fail("the script ended while an mpiexec ran in the background, which kills it. Add 'wait'.");
    }
    if (shell.exitStatus() != 0 && outcome == Outcome.COMPLETED) {
      fail("the script exited with status " + shell.exitStatus() + ".");
    }
    exitCode = OptionalInt.of(shell.exitStatus());
    end(new Ending(outcome, 0, ""));
  }

  @Override
  public void wake() {
    awake = true;
  }

  @Override
  public void fail(String message) {
    outcome = Outcome.FAILED;
    findings.error(message);
  }

  @Override
  public void kill(Ending ending) {
    end(ending);
  }

  /** The job ends once LLIO has written back what it holds. */
  private void end(Ending last) {
    ended = true;
    cleanup.yieldToSignal();
    shell.kill();
    run.storage().common().inspect(run.floor().nowPs());
    if (last.isAtLimit()) {
      run.stopWriteBack();
    }
    calls.cancelAll();
    run.finish(last, this::close);
  }

  private void close(Ending ending) {
    if (ending.killsJob()) {
      outcome = ending.outcome();
      if (outcome == Outcome.REFUSED) {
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
    return run.totals().usage(exitCode, outcome, run.elapsedPs());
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
