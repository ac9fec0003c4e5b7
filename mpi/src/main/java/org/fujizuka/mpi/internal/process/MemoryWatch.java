package org.fujizuka.mpi.internal.process;

import java.util.function.LongConsumer;
import org.fujizuka.actors.rank.RankContext;
import org.fujizuka.actors.statistics.RankLog;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.protocol.result.Stuck;
import org.jspecify.annotations.Nullable;

/**
 * Lets a program wait outside MPI for what the network does to its memory: a put that lands, or a
 * notice in a queue. It counts such changes, and a wait ends at the first that the program has not
 * seen.
 */
public final class MemoryWatch {
  /** In the place of a wait's length, if only a change ends it. */
  public static final long FOR_EVER = -1;

  /** How reports name a wait that is in no call. */
  public static final String LOOP = "a loop that reads memory";

  private final MpiProcess process;
  private final Endpoint endpoint;
  private LongConsumer listener = _ -> {};
  private boolean servesWindows;
  private long changes;

  /** The wait that the program is in, if it is in one. */
  private @Nullable Wait current;

  private record Wait(String name, long seen, long untilPs, boolean looksEndless) {}

  public MemoryWatch(MpiProcess process) {
    this.process = process;
    endpoint = process.endpoint();
  }

  /** The listener gets the count of changes at each change. */
  public void listen(LongConsumer other) {
    listener = other;
  }

  /** From now on a wait serves the accesses to the rank's windows, since it may be for one. */
  public void serveWindows() {
    servesWindows = true;
  }

  private void serve() {
    if (servesWindows) {
      process.waits().progressEngine().serveAccesses();
    }
  }

  public long changes() {
    return changes;
  }

  /** Something that the program may be watching has changed just now. */
  public void changed() {
    if (current != null && current.seen() == changes && !current.looksEndless()) {
      process.context().recheckAt(endpoint.nowPs() + 1);
    }
    listener.accept(++changes);
  }

  /** Called after each message for MPI. */
  public void onMessage() {
    if (current != null) {
      serve();
    }
  }

  /** Resumes the program if its wait is over. */
  public void recheck() {
    if (current != null && isOver(current)) {
      process.wake();
    }
  }

  private boolean isOver(Wait wait) {
    return endpoint.nowPs() >= wait.untilPs() || (changes != wait.seen() && !wait.looksEndless());
  }

  /**
   * Lets virtual time reach the rank's clock. Then waits for at most {@code mostPs}, until the
   * count of changes is no longer {@code seen} or a signal is due.
   *
   * @param name the call that the program repeats, or {@link #LOOP}
   * @return by how much the rank's clock has moved
   */
  public long await(String name, long seen, long mostPs) {
    long startPs = endpoint.clockPs();
    await(name, seen, mostPs, false);
    return endpoint.clockPs() - startPs;
  }

  /**
   * Spends the time of a poll that has long been failing, for a change that the emulator cannot
   * see. If only such polls are left, the launch is in a deadlock.
   */
  public void pollInVain(long picos) {
    await(LOOP, changes, picos, true);
  }

  private void await(String name, long seen, long mostPs, boolean looksEndless) {
    process.waits().sleep();
    serve();
    if (changes != seen || mostPs == 0) {
      return;
    }
    RankContext context = process.context();
    long untilPs = mostPs == FOR_EVER ? Long.MAX_VALUE : endpoint.clockPs() + mostPs;
    if (looksEndless) {
      context.wakeAt(untilPs, true);
    } else if (mostPs != FOR_EVER) {
      context.recheckAt(untilPs);
    }
    RankLog log = context.log();
    if (log != null) {
      endpoint.noteCall(name, false);
      log.beginPoll(name, endpoint.clockPs());
    }
    block(new Wait(name, seen, untilPs, looksEndless));
    if (log != null) {
      log.end(endpoint.clockPs());
    }
  }

  private void block(Wait wait) {
    RankSignals signals = process.signals;
    current = wait;
    try {
      while (!isOver(wait) && (signals == null || !signals.isDue())) {
        if (signals != null) {
          signals.planAlarm();
        }
        process.pause();
      }
    } finally {
      current = null;
    }
  }

  /** Corrects the library's account of what the rank waits for, if that is a change. */
  public Stuck explain(Stuck stuck) {
    return current == null
        ? stuck
        : Stuck.busy(stuck.rank(), current.name())
            .lacking(current.name().equals(LOOP) ? Stuck.Need.WRITE : Stuck.Need.NOTICE)
            .at(stuck.place());
  }
}
