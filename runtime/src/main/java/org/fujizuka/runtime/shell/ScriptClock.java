package org.fujizuka.runtime.shell;

import org.fujizuka.bridge.process.ClockScheduler;
import org.fujizuka.bridge.process.ClockTable;
import org.fujizuka.config.units.Picos;
import org.fujizuka.runtime.job.JobRun;

/** Ties the sleeps and the timers of the script's processes to the machine's clock. */
public final class ScriptClock {
  private final JobRun run;
  private final ClockTable table;
  private final ClockScheduler keeper;
  private Runnable cancel = () -> {};

  public ScriptClock(JobRun run, ClockTable table, ClockScheduler keeper) {
    this.run = run;
    this.table = table;
    this.keeper = keeper;
  }

  /** Shows the script's processes the present time. Call it before one of them goes on. */
  public void show() {
    table.advanceTo(run.elapsedPs());
  }

  public boolean hasWaits() {
    return keeper.nextPs() != Long.MAX_VALUE;
  }

  /**
   * Whether the clock may move: all processes are blocked, or one computes for too long while a
   * wait is due.
   */
  public boolean mayMove() {
    long duePs =
        Math.min(
            keeper.nextPs(),
            run.limit().reached().isPresent()
                ? run.limit().graceEndPs() - run.waitedPs()
                : Long.MAX_VALUE);
    return keeper.isIdle() || (duePs != Long.MAX_VALUE && keeper.isOverdue(duePs));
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
                  run.waitedPs() + Math.min(Picos.NEVER, keeper.nextPs()),
                  () -> {
                    before.run();
                    keeper.takeDue(run.elapsedPs()).ifPresent(ClockTable.Entry::send);
                  });
    }
  }

  public void cancel() {
    cancel.run();
  }

  /** Whether a descendant of a process waits for a time. */
  public boolean sleepsUnder(long pid) {
    return keeper.sleepsUnder(pid);
  }

  /** Whether an ancestor, such as {@code timeout}, has a timer that is due within the job. */
  public boolean isTimed(Call call) {
    return keeper.hasTimerOver(call.pid(), run.job().elapsePs());
  }
}
