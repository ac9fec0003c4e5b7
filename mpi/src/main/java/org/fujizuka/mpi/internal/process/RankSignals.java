package org.fujizuka.mpi.internal.process;

import java.util.HashMap;
import java.util.Map;
import org.fujizuka.actors.rank.RankContext;
import org.fujizuka.config.units.Picos;
import org.fujizuka.mpi.internal.endpoint.Endpoint;

/**
 * The interruptions of a native rank: its own alarm, and a signal to its job. The handlers run on
 * the rank's fiber, in the middle of a wait or a computation.
 */
public final class RankSignals {
  /** Delivers signals to the native process. */
  @FunctionalInterface
  public interface Receiver {
    /**
     * Delivers the job's signal, unless that is 0, and any timers that are due. Returns whether
     * this ends the current computation early.
     */
    boolean interrupt(int signal);
  }

  /** A process that a signal has ended has this status, plus its number. */
  static final int DEATH_STATUS = 128;

  /**
   * Alarms are approached in steps, because a scheduled event cannot be cancelled and a distant one
   * would hide a deadlock until then.
   */
  private static final long FARTHEST_EVENT_PS = Picos.PER_SECOND;

  /** The waits that handlers have interrupted, with how many operations each still lacks. */
  final Map<Runnable, Integer> interrupted = new HashMap<>(0);

  private final MpiProcess process;
  private final RankContext context;
  private final Receiver receiver;
  private long alarmPs = Long.MAX_VALUE;
  private long plannedPs;
  private int pending;
  private boolean signalled;

  RankSignals(MpiProcess process, RankContext context, Receiver receiver) {
    this.process = process;
    this.context = context;
    this.receiver = receiver;
  }

  /** The rank's clock, which counts from the job's start. */
  public long jobPs() {
    return process.jobPs();
  }

  /** Sets the alarm to a time since the job's start, or to {@code Long.MAX_VALUE} for none. */
  public void setAlarm(long jobPs) {
    alarmPs =
        jobPs >= Picos.NEVER
            ? Long.MAX_VALUE
            : jobPs + process.launch().config().resources().beginPs();
  }

  boolean hasAlarm() {
    return alarmPs != Long.MAX_VALUE;
  }

  void post(int signal) {
    pending = signal;
    signalled = true;
  }

  boolean isPending() {
    return pending != 0;
  }

  /** Whether the job has had its signal. */
  public boolean wasSignalled() {
    return signalled;
  }

  boolean isDue() {
    return isPending() || alarmPs <= process.endpoint().clockPs();
  }

  /** Runs the handlers that are due, and returns whether they end a computation early. */
  public boolean serve() {
    if (!isDue()) {
      return false;
    }
    int signal = pending;
    pending = 0;
    return receiver.interrupt(signal);
  }

  /** Schedules a wake-up, so that a rank that is about to block does not miss its alarm. */
  void planAlarm() {
    if (alarmPs != Long.MAX_VALUE && (plannedPs <= context.nowPs() || alarmPs < plannedPs)) {
      plannedPs = Math.min(alarmPs, process.endpoint().clockPs() + FARTHEST_EVENT_PS);
      context.wakeAt(plannedPs, false);
    }
  }

  /** Passes time outside MPI. {@code name} is how reports refer to it. */
  public void await(long picos, String name) {
    Endpoint endpoint = process.endpoint();
    long leftPs = picos;
    do {
      long fromPs = endpoint.clockPs();
      process.waits().computeOn(Math.clamp(alarmPs - fromPs, 0, leftPs), name);
      if (isPending()) {
        endpoint.spend(Math.max(fromPs, context.nowPs()) - endpoint.clockPs());
      }
      leftPs -= endpoint.clockPs() - fromPs;
    } while (!serve() && leftPs > 0);
  }
}
