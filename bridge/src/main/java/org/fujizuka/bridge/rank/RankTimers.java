package org.fujizuka.bridge.rank;

import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.fujizuka.actors.statistics.TimeUse;
import org.fujizuka.bridge.process.ClockScheduler;
import org.fujizuka.bridge.process.ClockTable;
import org.fujizuka.bridge.process.Mailbox;
import org.fujizuka.bridge.process.ProcessTree;
import org.fujizuka.mpi.internal.process.RankSignals;
import org.fujizuka.protocol.result.Notice;

/** Keeps a rank's timers, its other threads and its children in step with its clock. */
public final class RankTimers {
  /**
   * For this many turns after a fork, the rank waits for its children to be idle. Later only long
   * pauses do.
   */
  private static final int TURNS_AFTER_FORK = 64;

  private static final long POLL_NANOS = 200_000;

  private final NativeRank rank;
  private final RankSignals signals;
  private final Mailbox mailbox;
  private final ClockTable table;
  private final ProcessTree tree;
  private final ClockScheduler scheduler;
  private int forks;
  private int turnsToWatch;

  /** Whether a child or thread computes without end, so that the rank no longer waits for it. */
  private boolean neverIdle;

  RankTimers(NativeRank rank, RankSignals signals, Mailbox mailbox, Path nodeLibrary) {
    this.rank = rank;
    this.signals = signals;
    this.mailbox = mailbox;
    table = new ClockTable(nodeLibrary, "");
    tree = new ProcessTree(mailbox.child().pid());
    scheduler =
        new ClockScheduler(
            table, tree, text -> rank.services.notice(Notice.Kind.CLOCK_WATCHED, text));
  }

  public String path() {
    return table.path();
  }

  /**
   * Lets new children reach their waits before the rank's calls advance the clock. A process that
   * reports its progress is not busy-waiting.
   */
  void beforeCalls(boolean reportsProgress) {
    if (reportsProgress) {
      scheduler.noteProgress();
    }
    if (forks != table.forks()) {
      neverIdle = false;
      turnsToWatch = TURNS_AFTER_FORK;
    }
    if (turnsToWatch > 0) {
      awaitIdle();
      turnsToWatch = tree.members().size() > 1 ? turnsToWatch - 1 : 0;
    }
    signals.setAlarm(scheduler.nextPs());
  }

  /** Waits, with the clock standing still, until all children and threads are blocked. */
  void awaitIdle() {
    while (!neverIdle && !isIdle()) {
      neverIdle = scheduler.isOverdue(0);
      LockSupport.parkNanos(POLL_NANOS);
    }
    forks = table.forks();
    signals.setAlarm(scheduler.nextPs());
  }

  /**
   * A process that is blocked on a full output pipe is not idle, so the pipes are emptied first.
   */
  private boolean isIdle() {
    boolean idle = scheduler.isIdle();
    return !mailbox.drain() && idle;
  }

  /**
   * Whether the process is blocked outside any call, and only a timer or a sleep's end can wake it.
   */
  boolean waitsForTime() {
    return scheduler.nextPs() != Long.MAX_VALUE
        && (isIdle() || scheduler.isOverdue(scheduler.nextPs()))
        && scheduler.nextPs() != Long.MAX_VALUE;
  }

  /** Advances the rank's clock to the next timer or the next end of a sleep. */
  void passToNext() {
    long duePs = scheduler.nextPs();
    if (duePs != Long.MAX_VALUE) {
      signals.setAlarm(duePs);
      long waitPs = Math.max(0, duePs - signals.jobPs());
      rank.services.countAs(
          TimeUse.IDLE, () -> signals.await(waitPs, "a wait for a child, a thread or a timer"));
    }
  }

  /**
   * Ends the waits and fires the timers that are due. If the process is not in a call, only the
   * first is fired, since the process may then make a call. Returns whether one of the rank's
   * signal handlers has run.
   */
  boolean fireDue(boolean inCall) {
    boolean handled = false;
    for (Optional<ClockTable.Entry> due = scheduler.takeDue(signals.jobPs());
        due.isPresent();
        due = inCall ? scheduler.takeDue(signals.jobPs()) : Optional.empty()) {
      ClockTable.Entry entry = due.get();
      boolean own = entry.process() == tree.leader() && entry.isTimer();
      if (inCall && own && (entry.thread() == 0 || entry.thread() == entry.process())) {
        signals.setAlarm(scheduler.nextPs());
        handled |= entry.signal() != 0 && rank.deliver(entry.signal(), entry.value());
      } else {
        entry.send();
        turnsToWatch = Math.max(1, turnsToWatch);
        if (inCall) {
          awaitIdle();
        }
      }
    }
    table.advanceTo(signals.jobPs());
    signals.setAlarm(scheduler.nextPs());
    return handled;
  }

  /** Writes the rank's time to the shared table, before the process resumes. */
  void publishTime() {
    table.advanceTo(signals.jobPs());
  }

  /**
   * Signals the rank's processes. If the rank itself is in a call, it is left out, since it gets
   * the signal by an upcall.
   */
  void signalAll(int signal, boolean inCall) {
    publishTime();
    tree.signalAll(signal, inCall ? Set.of(tree.leader()) : Set.of());
    awaitIdle();
  }

  void close() {
    signals.setAlarm(Long.MAX_VALUE);
    table.close();
  }
}
