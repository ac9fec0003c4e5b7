package org.fujizuka.bridge.calls;

import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.fujizuka.bridge.process.Mailbox;
import org.fujizuka.bridge.process.ProcessTree;
import org.fujizuka.bridge.process.Timekeeper;
import org.fujizuka.bridge.process.Timetable;
import org.fujizuka.mpi.internal.RankSignals;
import org.fujizuka.protocol.result.Notice;

/** Keeps a rank's timers, its other threads and its children in step with its clock. */
final class RankTimers {
  /** For so many calls after a fork, each waits for the children. Later only long pauses do. */
  private static final int WATCHFUL_TURNS = 64;

  private static final long LOOK_NANOS = 200_000;

  private final NativeRank rank;
  private final RankSignals signals;
  private final Mailbox mailbox;
  private final Timetable table;
  private final ProcessTree tree;
  private final Timekeeper keeper;
  private int forks;
  private int watchfulTurns;

  /** Something of the rank's computes without end, and is not waited for any more. */
  private boolean restless;

  RankTimers(NativeRank rank, RankSignals signals, Mailbox mailbox, Path nodeLibrary) {
    this.rank = rank;
    this.signals = signals;
    this.mailbox = mailbox;
    table = new Timetable(nodeLibrary, "");
    tree = new ProcessTree(mailbox.child().pid());
    keeper =
        new Timekeeper(table, tree, text -> rank.services.notice(Notice.Kind.CLOCK_WATCHED, text));
  }

  String path() {
    return table.path();
  }

  /** Before the rank's calls take time. */
  void beforeCalls() {
    if (forks != table.forks()) {
      restless = false;
      watchfulTurns = WATCHFUL_TURNS;
    }
    if (watchfulTurns > 0) {
      settle();
      watchfulTurns = tree.members().size() > 1 ? watchfulTurns - 1 : 0;
    }
    signals.setAlarm(keeper.nextPs());
  }

  /** Lets the children and the threads get to their waits, at the present time. */
  void settle() {
    while (!restless && !isAtRest()) {
      restless = keeper.isOverdue(0);
      LockSupport.parkNanos(LOOK_NANOS);
    }
    forks = table.forks();
    signals.setAlarm(keeper.nextPs());
  }

  /** One that waits for room in a pipe is not at rest. */
  private boolean isAtRest() {
    boolean resting = keeper.isAtRest();
    return !mailbox.drain() && resting;
  }

  /** Whether the process, outside any call, waits for what only time will bring. */
  boolean waitsForTime() {
    return keeper.nextPs() != Long.MAX_VALUE
        && (isAtRest() || keeper.isOverdue(keeper.nextPs()))
        && keeper.nextPs() != Long.MAX_VALUE;
  }

  /** Lets that time pass. */
  void passToNext() {
    long duePs = keeper.nextPs();
    if (duePs != Long.MAX_VALUE) {
      signals.setAlarm(duePs);
      signals.await(
          Math.max(0, duePs - signals.jobPs()), "a wait for a child, a thread or a timer");
    }
  }

  /**
   * Ends the waits and fires the timers that are due. If the process is in no call, that is only
   * the first, after which it may make one. Returns whether a handler of the rank's has run.
   */
  boolean fireDue(boolean inCall) {
    boolean handled = false;
    for (Optional<Timetable.Entry> due = keeper.takeDue(signals.jobPs());
        due.isPresent();
        due = inCall ? keeper.takeDue(signals.jobPs()) : Optional.empty()) {
      Timetable.Entry entry = due.get();
      boolean own = entry.process() == tree.leader() && entry.isTimer();
      if (inCall && own && (entry.thread() == 0 || entry.thread() == entry.process())) {
        signals.setAlarm(keeper.nextPs());
        handled |= entry.signal() != 0 && rank.deliver(entry.signal(), entry.value());
      } else {
        entry.send();
        watchfulTurns = Math.max(1, watchfulTurns);
        if (inCall) {
          settle();
        }
      }
    }
    table.advanceTo(signals.jobPs());
    signals.setAlarm(keeper.nextPs());
    return handled;
  }

  /** Before the process goes on. */
  void showTime() {
    table.advanceTo(signals.jobPs());
  }

  /** A process that is in a call must get the signal through that, and is left out. */
  void signalAll(int signal, boolean inCall) {
    showTime();
    tree.signalAll(signal, inCall ? Set.of(tree.leader()) : Set.of());
    settle();
  }

  void close() {
    signals.setAlarm(Long.MAX_VALUE);
    table.close();
  }
}
