package org.fujizuka.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.fujizuka.cli.shell.Call;
import org.fujizuka.cli.shell.CleanScript;
import org.fujizuka.cli.shell.Shell;
import org.fujizuka.cli.shell.Sleep;
import org.fujizuka.cli.shell.StandIns;
import org.fujizuka.cluster.ClusterException;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.internal.Horizon;
import org.fujizuka.cluster.internal.JobRun;
import org.fujizuka.config.BadInput;
import org.fujizuka.config.Picos;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.JobFiles;
import org.fujizuka.jobs.JobScript;
import org.fujizuka.storage.job.JobStorage;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job's script against the job's clock. The clock moves only while every process of the
 * script is blocked: then new calls are taken in the order of their text, and the call that ends
 * first returns. So the result does not depend on how the host schedules the script's processes.
 */
final class ScriptRun {
  /** A call that has been taken, and how it will end. */
  private record Pending(Call call, JobRun.Ending ending) {}

  private static final Duration POLL = Duration.ofMillis(2);
  private static final long KILLED = -1;

  private final Job job;
  private final JobRun run;
  private final StandIns standIns;
  private final Shell shell;
  private final Mpiexec mpiexec;
  private final Findings findings;

  /** In the order of their ends, and of being taken on a tie. */
  private final List<Pending> pending = new ArrayList<>();

  /** Those that wait for a launch to end. */
  private final List<Call> transfers = new ArrayList<>();

  /** The {@code mpiexec} whose end is not known yet. */
  private @Nullable Call launching;

  private long nowPs;
  private Outcome outcome = Outcome.COMPLETED;
  private boolean killed;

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
      Job job,
      JobScript script,
      Path directory,
      JobRun run,
      StandIns standIns,
      Findings findings,
      Cleanup cleanup) {
    Shell.requireInstalled(script);

    JobFiles files =
        cleanup.acquire(
            () -> JobFiles.create(job.options(), script.path(), directory), JobFiles::release);
    Mpiexec mpiexec =
        cleanup.acquire(
            () -> new Mpiexec(job, files, run, standIns.scratch(), findings),
            each -> each.output().ifPresent(RankFiles::flush));
    CleanScript clean =
        cleanup.acquire(() -> CleanScript.of(script, standIns.scratch()), CleanScript::remove);
    Shell shell =
        cleanup.acquire(
            () ->
                Shell.start(
                    job, script.shell(), clean.path(), files, standIns, run.storage().host()),
            Shell::kill);
    ScriptRun running = new ScriptRun(job, run, standIns, shell, mpiexec, findings);
    try {
      OptionalInt exitCode = running.serve();
      cleanup.yieldToSignal();
      shell.kill();
      running.finish(files, exitCode);
    } catch (ClusterException fault) {
      cleanup.yieldToSignal();
      shell.kill();
      shell.appendToErrors("fujizuka: " + fault.getMessage());
      throw fault;
    }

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
  private OptionalInt serve() {
    boolean cutShort = false;
    while (awaitCalls()) {
      Call call = launching;
      if (call == null) {
        answerNext();
      } else {
        cutShort = !launch(call) && call.isAlive();
      }
    }
    if (killed) {
      return OptionalInt.empty();
    }
    if (cutShort
        || Stream.concat(pending.stream().map(Pending::call), standIns.takeCalls().stream())
            .anyMatch(call -> call.isMpiexec() && call.isAlive())) {
      fail("the script ended while an mpiexec ran in the background, which kills it. Add 'wait'.");
    }
    if (shell.exitStatus() != 0 && outcome == Outcome.COMPLETED) {
      fail("the script exited with status " + shell.exitStatus() + ".");
    }
    return OptionalInt.of(shell.exitStatus());
  }

  /** Waits until the script is blocked, and takes its new calls. False once it has ended. */
  private boolean awaitCalls() {
    while (!killed && !shell.awaitExit(POLL)) {
      if ((launching != null || !pending.isEmpty() || standIns.hasCalls()) && shell.isBlocked()) {
        pending.removeIf(each -> !each.call().isAlive());
        // A launch that has been killed must end before another can start.
        if (launching == null || launching.isAlive()) {
          standIns.takeCalls().forEach(this::take);
        }
        return true;
      }
    }
    shell.settle();
    return false;
  }

  private void take(Call call) {
    run.storage().common().inspect(nowPs);
    if (call.isTransfer()) {
      transfers.add(call);
      transfer();
    } else if (!call.isMpiexec()) {
      add(call, startSleep(call));
    } else if (launching != null || pending.stream().anyMatch(each -> each.call().isMpiexec())) {
      add(
          call,
          new JobRun.Ending(
              Outcome.FAILED,
              nowPs,
              1,
              "[ERR.] PLE 0008 plexec must be started sequentially. Wait for the other mpiexec"
                  + " first."));
    } else {
      launching = call;
    }
  }

  private void transfer() {
    if (launching != null && !transfers.isEmpty()) {
      findings.warn(
          "llio_transfer beside a running mpiexec is not modelled, so it waits for that to end.");
      return;
    }
    transfers.forEach(
        call ->
            add(
                call,
                new Transfers(run, standIns).call(call, Math.max(nowPs, run.storage().clockPs()))));
    transfers.clear();
  }

  private void add(Call call, JobRun.Ending ending) {
    pending.add(new Pending(call, ending));
    pending.sort(Comparator.comparingLong(each -> each.ending().atPs()));
  }

  /** Returns whether the launch came to an end of its own. */
  private boolean launch(Call call) {
    Optional<JobRun.Ending> ending = mpiexec.call(call, nowPs, picos -> catchUp(call, picos));
    launching = null;
    run.storage().common().inspect(nowPs);
    if (ending.isEmpty()) {
      if (!killed && !call.isAlive()) {
        findings.warn(
            String.format(
                Locale.ROOT, "the script killed an mpiexec at %.6f s.", Picos.toSeconds(nowPs)));
      }
    } else if (ending.get().outcome() == Outcome.DEADLOCK
        || ending.get().outcome() == Outcome.REFUSED) {
      kill(ending.get());
    } else {
      add(call, ending.get());
    }
    if (!killed) {
      transfer();
    }
    return ending.isPresent();
  }

  /** A launch's {@link Horizon}: ends the calls that end before a time. */
  private long catchUp(Call launch, long picos) {
    while (awaitCalls() && launch.isAlive()) {
      long nextPs = pending.isEmpty() ? Long.MAX_VALUE : pending.getFirst().ending().atPs();
      if (nextPs >= picos) {
        return nextPs;
      }
      mpiexec.output().ifPresent(RankFiles::flush);
      answerNext();
    }
    return KILLED;
  }

  private void answerNext() {
    if (pending.isEmpty()) {
      return;
    }
    Pending next = pending.removeFirst();
    JobRun.Ending ending = next.ending();
    if (ending.isAtLimit() || ending.outcome() == Outcome.OUT_OF_MEMORY) {
      kill(ending);
      return;
    }
    nowPs = ending.atPs();
    String message = "";
    if (ending.outcome() == Outcome.FAILED) {
      message = (next.call().isTransfer() ? "" : next.call().command() + ": ") + ending.message();
      if (next.call().isMpiexec()) {
        fail(Mpiexec.PREFIX + ending.message());
      } else if (next.call().isTransfer()) {
        findings.warn(JobStorage.some(message.lines().toList()));
      }
    }
    standIns.answer(next.call(), ending.exitStatus(), message);
  }

  private JobRun.Ending startSleep(Call call) {
    try {
      long endPs = nowPs + Picos.ofSeconds(Sleep.seconds(call.arguments()));
      return endPs > run.limit().atPs() ? run.limit() : JobRun.Ending.completed(endPs);
    } catch (BadInput mistake) {
      return new JobRun.Ending(Outcome.FAILED, nowPs, 1, mistake.getMessage());
    }
  }

  private void fail(String message) {
    outcome = Outcome.FAILED;
    findings.error(message);
  }

  private void kill(JobRun.Ending ending) {
    killed = true;
    outcome = ending.outcome();
    nowPs = ending.atPs();
    if (outcome == Outcome.REFUSED) {
      findings.refuse(new BadInput(ending.message()));
    } else {
      findings.error(ending.message());
    }
    shell.kill();
    shell.appendToErrors(ending.message());
  }

  /** The job ends once LLIO has written back what it holds. */
  private void finish(JobFiles files, OptionalInt exitCode) {
    try {
      run.storage().common().inspect(nowPs);
      JobRun.Ending ending = run.finish(new JobRun.Ending(outcome, nowPs, 0, ""));
      nowPs = ending.atPs();
      if (ending.isAtLimit() && !killed) {
        kill(ending);
      }
      EndFiles.write(job, run, files, shell, run.totals().usage(exitCode, outcome, nowPs));
    } catch (BadInput unwritable) {
      fail(unwritable.getMessage());
    }
  }
}
