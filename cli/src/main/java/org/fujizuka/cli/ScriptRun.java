package org.fujizuka.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.fujizuka.cli.shell.Call;
import org.fujizuka.cli.shell.Shell;
import org.fujizuka.cli.shell.Sleep;
import org.fujizuka.cli.shell.StandIns;
import org.fujizuka.cluster.ClusterException;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.internal.JobRun;
import org.fujizuka.config.BadInput;
import org.fujizuka.config.Picos;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.JobFiles;
import org.fujizuka.jobs.JobScript;
import org.fujizuka.jobs.StatsFile;

/**
 * Runs a job's script against the job's clock. The clock moves only while every process of the
 * script is blocked: then new calls are taken in the order of their text, and the call that ends
 * first returns. So the result does not depend on how the host schedules the script's processes.
 */
final class ScriptRun {
  /** A call that has been taken, and how it will end. */
  private record Pending(Call call, JobRun.Ending ending) {}

  private static final Duration POLL = Duration.ofMillis(2);

  private final Job job;
  private final JobRun run;
  private final StandIns standIns;
  private final Shell shell;
  private final Mpiexec mpiexec;
  private final Findings findings;

  /** In the order of their ends, and of being taken on a tie. */
  private final List<Pending> pending = new ArrayList<>();

  private long nowPs;
  private Outcome outcome = Outcome.COMPLETED;

  private ScriptRun(
      Job job, JobRun run, StandIns standIns, Shell shell, Mpiexec mpiexec, Findings findings) {
    this.job = job;
    this.run = run;
    this.standIns = standIns;
    this.shell = shell;
    this.mpiexec = mpiexec;
    this.findings = findings;
  }

  static JobReport run(
      Job job, JobScript script, Path directory, JobRun run, Findings findings, Cleanup cleanup)
      throws InterruptedException {
    Shell.requireInstalled(script);

    StandIns standIns = cleanup.acquire(StandIns::create, StandIns::close);
    JobFiles files =
        cleanup.acquire(
            () -> JobFiles.create(job.options(), script.path(), directory), JobFiles::release);
    Mpiexec mpiexec =
        cleanup.acquire(
            () -> new Mpiexec(job, files, run, standIns.scratch(), findings),
            each -> each.output().ifPresent(RankFiles::flush));
    Shell shell = cleanup.acquire(() -> Shell.start(job, script, files, standIns), Shell::kill);
    ScriptRun running = new ScriptRun(job, run, standIns, shell, mpiexec, findings);
    OptionalInt exitCode;
    try {
      exitCode = running.serve();
    } catch (ClusterException fault) {
      shell.kill();
      shell.appendToErrors("fujizuka: " + fault.getMessage());
      throw fault;
    }
    cleanup.yieldToSignal();
    shell.kill();
    running.writeStats(files, exitCode);
    return new JobReport(
        running.outcome,
        false,
        running.nowPs,
        Optional.of(job.allocation()),
        run.totals(),
        Optional.of(files),
        mpiexec.output());
  }

  /** Returns the script's exit status, or nothing if the job had to be killed. */
  private OptionalInt serve() throws InterruptedException {
    while (!shell.awaitExit(POLL)) {
      if ((!pending.isEmpty() || standIns.hasCalls()) && shell.isBlocked() && !step()) {
        return OptionalInt.empty();
      }
    }
    if (pending.stream().anyMatch(each -> each.call().isMpiexec())
        || standIns.takeCalls().stream().anyMatch(Call::isMpiexec)) {
      fail("the script ended while an mpiexec ran in the background, which kills it. Add 'wait'.");
    }
    if (shell.exitStatus() != 0 && outcome == Outcome.COMPLETED) {
      fail("the script exited with status " + shell.exitStatus() + ".");
    }
    return OptionalInt.of(shell.exitStatus());
  }

  /** Takes the new calls and ends the next one. Returns whether the job goes on. */
  private boolean step() {
    pending.removeIf(each -> !each.call().isAlive());
    for (Call call : standIns.takeCalls()) {
      JobRun.Ending ending = call.isMpiexec() ? startMpiexec(call) : startSleep(call);
      if (ending.outcome() == Outcome.DEADLOCK || ending.outcome() == Outcome.REFUSED) {
        return kill(ending);
      }
      pending.add(new Pending(call, ending));
    }
    if (pending.isEmpty()) {
      return true;
    }
    pending.sort(Comparator.comparingLong(each -> each.ending().atPs()));
    Pending next = pending.removeFirst();
    JobRun.Ending ending = next.ending();
    if (ending.outcome() == Outcome.ELAPSE_LIMIT) {
      return kill(ending);
    }
    nowPs = ending.atPs();
    String message = "";
    if (ending.outcome() == Outcome.FAILED) {
      message = next.call().command() + ": " + ending.message();
      if (next.call().isMpiexec()) {
        fail(Mpiexec.PREFIX + ending.message());
      }
    }
    standIns.answer(next.call(), ending.exitStatus(), message);
    return true;
  }

  private JobRun.Ending startMpiexec(Call call) {
    if (pending.stream().anyMatch(each -> each.call().isMpiexec())) {
      return new JobRun.Ending(
          Outcome.FAILED,
          nowPs,
          1,
          "[ERR.] PLE 0008 plexec must be started sequentially. Wait for the other mpiexec first.");
    }
    return mpiexec.call(call, nowPs);
  }

  private JobRun.Ending startSleep(Call call) {
    try {
      long endPs = nowPs + Picos.ofSeconds(Sleep.seconds(call.arguments()));
      return endPs > job.elapsePs()
          ? run.overLimit()
          : new JobRun.Ending(Outcome.COMPLETED, endPs, 0, "");
    } catch (BadInput mistake) {
      return new JobRun.Ending(Outcome.FAILED, nowPs, 1, mistake.getMessage());
    }
  }

  private void fail(String message) {
    outcome = Outcome.FAILED;
    findings.error(message);
  }

  private boolean kill(JobRun.Ending ending) {
    outcome = ending.outcome();
    nowPs = ending.atPs();
    if (outcome == Outcome.REFUSED) {
      findings.refuse(new BadInput(ending.message()));
    } else {
      findings.error(ending.message());
    }
    shell.kill();
    shell.appendToErrors(ending.message());
    return false;
  }

  private void writeStats(JobFiles files, OptionalInt exitCode) {
    StatsFile.Usage usage = run.totals().usage(exitCode, outcome == Outcome.ELAPSE_LIMIT, nowPs);
    try {
      files
          .stats()
          .ifPresent(file -> WholeFile.write(file, out -> StatsFile.write(out, job, files, usage)));
    } catch (BadInput unwritable) {
      fail(unwritable.getMessage());
    }
  }
}
