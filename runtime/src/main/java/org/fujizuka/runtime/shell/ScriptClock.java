package org.fujizuka.runtime.shell;

import java.util.List;
import java.util.stream.Stream;
import org.fujizuka.bridge.process.ClockScheduler;
import org.fujizuka.bridge.process.ClockTable;
import org.fujizuka.config.units.Picos;
import org.fujizuka.mpi.internal.diagnosis.ActivityReport;
import org.fujizuka.protocol.result.Stuck;
import org.fujizuka.runtime.job.JobRun;

/** Ties the sleeps and the timers of the script's processes to the machine's clock. */
public final class ScriptClock {
  private final JobRun run;
  private final ClockTable table;
  private final ClockScheduler scheduler;
  private Runnable cancel = () -> {};

  public ScriptClock(JobRun run, ClockTable table, ClockScheduler scheduler) {
    this.run = run;
    this.table = table;
    this.scheduler = scheduler;
  }

  /** Shows the script's processes the present time. Call it before one of them goes on. */
  public void show() {
    table.advanceTo(run.elapsedPs());
  }

  public boolean hasWaits() {
    return scheduler.nextPs() != Long.MAX_VALUE;
  }

  /**
   * Whether the clock may move: all processes are blocked, or one computes for too long while a
   * wait is due.
   */
  public boolean mayMove() {
    long duePs =
        Math.min(
            scheduler.nextPs(),
            run.limit().reached().isPresent()
                ? run.limit().graceEndPs() - run.waitedPs()
                : Long.MAX_VALUE);
    return scheduler.isIdle() || (duePs != Long.MAX_VALUE && scheduler.isOverdue(duePs));
  }

  /**
   * Sets a timer for the earliest wait, in place of the last one. It runs {@code before} and then
   * ends the wait.
   */
  public void planNext(Runnable before) {
    cancel();
    if (hasWaits()) {
      cancel =
          run.simulation()
              .at(
                  run.waitedPs() + Math.min(Picos.NEVER, scheduler.nextPs()),
                  () -> {
                    before.run();
                    scheduler.takeDue(run.elapsedPs()).ifPresent(ClockTable.Entry::send);
                  });
    }
  }

  public void cancel() {
    cancel.run();
  }

  /** Says where the script's programs are computing, for the report of a job at its limit. */
  public List<String> computations() {
    List<ClockScheduler.Computing> all = scheduler.computing();
    List<Stuck> ranks =
        all.stream()
            .filter(each -> each.rank() >= 0)
            .map(each -> Stuck.busy(each.rank(), "computation").at(each.place()))
            .toList();
    return Stream.concat(
            ActivityReport.of(ranks, 0).stream(),
            all.stream()
                .filter(each -> each.rank() < 0)
                .map(
                    each ->
                        "the command "
                            + each.name()
                            + " was in computation"
                            + (each.place().isEmpty() ? "" : " at " + each.place()))
                .distinct()
                .sorted())
        .toList();
  }

  /** Whether a descendant of a process waits for a time. */
  public boolean sleepsUnder(long pid) {
    return scheduler.sleepsUnder(pid);
  }

  /** Whether an ancestor, such as {@code timeout}, has a timer that is due within the job. */
  public boolean isTimed(Call call) {
    return scheduler.hasTimerOver(call.pid(), run.job().elapsePs());
  }
}
