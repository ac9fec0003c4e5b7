package org.fujizuka.mpi.internal.process;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.fujizuka.actors.rank.RankContext;
import org.fujizuka.actors.statistics.RankLog;
import org.fujizuka.config.units.Picos;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.mpi.internal.transport.Transport;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.recording.Activity;
import org.fujizuka.protocol.recording.WaitCause;
import org.fujizuka.protocol.result.Stuck;
import org.jspecify.annotations.Nullable;

/**
 * What a rank waits for, and what beginning and ending a wait does. {@link Waits} blocks between
 * the two, and {@link Tasks} returns.
 */
abstract class Waiting implements Runnable {
  static final String COMPUTATION = "computation";

  final MpiProcess process;
  final RankContext context;
  final Endpoint endpoint;
  private final Transport transport;
  final ProgressEngine progress;
  private final @Nullable RankLog log;
  @Nullable Polling polling;
  boolean computing;
  boolean computed;

  /** How many more awaited operations must finish before the program goes on. */
  int missing;

  /** The callback of the awaited operations. A wait inside a signal handler has another. */
  Runnable waiter = this;

  // The current or latest call that waits or polls, for the report of a hang.
  String call = "";
  private String activityName = "";
  @Nullable Operation first;
  @Nullable List<Operation> several;

  Waiting(MpiProcess process, RankContext context, Endpoint endpoint, Transport transport) {
    this.process = process;
    this.context = context;
    log = context.log();
    this.endpoint = endpoint;
    this.transport = transport;
    progress = new ProgressEngine(endpoint, transport);
  }

  int prefetch(int depth) {
    return missing + (depth < 2 || first == null ? 0 : first.peer() + progress.prefetch());
  }

  public ProgressEngine progressEngine() {
    return progress;
  }

  /** Called when an awaited operation has finished. */
  @Override
  public void run() {
    countFor(this);
  }

  void countFor(Runnable callback) {
    if (callback.equals(waiter)) {
      missing--;
    } else {
      requireNonNull(process.signals)
          .interrupted
          .computeIfPresent(callback, (_, count) -> count - 1);
    }
  }

  /** Takes a message that has arrived, and returns whether the program can continue. */
  boolean receive(PeerMessage message, boolean inFinalize) {
    if (transport.offload(message)) {
      return false;
    }
    if (missing > 0 || inFinalize) {
      endpoint.catchUp();
      progress.handle(message);
      return missing <= 0;
    }
    progress.defer(message, computing, context.nowPs());
    return false;
  }

  Stuck stuck() {
    Operation operation =
        several == null
            ? first
            : several.stream().filter(each -> !each.isDone()).findFirst().orElse(null);
    if (operation == null || operation.isDone() || (computing && !looksEndless())) {
      return Stuck.busy(endpoint.rank(), activityName);
    }
    Stuck stuck = transport.stuck(call, operation);
    return missing > 0 && process.launch().nativeProcesses().hasSecondCaller(process.rank())
        ? stuck.lacking(Stuck.Need.SECOND_THREAD)
        : stuck;
  }

  /**
   * Polls do not count as a hang while an alarm, such as a sleeping thread's or child's, is set.
   */
  private boolean looksEndless() {
    RankSignals signals = process.signals;
    return polling != null && polling.looksEndless() && (signals == null || !signals.hasAlarm());
  }

  /** Handles the messages that have arrived. */
  public void progress() {
    progress.reportStall("its next MPI call", false);
    if (progress.drain()) {
      polling = null;
    }
  }

  /** The program has started an operation, so the count of its failed polls starts again. */
  public void onOperationStarted() {
    progress.noteCall();
    polling = null;
  }

  void begin(Activity activity, String name, long ofCall) {
    activityName = name;
    if (log != null) {
      log.begin(activity, name, endpoint.clockPs(), ofCall);
    }
  }

  void beginPoll(String name) {
    activityName = name;
    if (log != null) {
      log.beginPoll(name, endpoint.clockPs());
    }
  }

  /** What it is called if the other side of the operations that the rank has waited for is late. */
  private WaitCause causeIfLate() {
    List<Operation> awaited =
        several != null ? several : first == null ? List.of() : List.of(first);
    if (awaited.stream()
        .anyMatch(
            each -> each.context().use() == Context.Use.LIBRARY && each.context().call() != null)) {
      return WaitCause.IMBALANCE;
    }
    // A send waits for its receiver only because of its protocol.
    return awaited.stream().allMatch(Operation::isSend)
        ? WaitCause.PROTOCOL
        : WaitCause.LATE_SENDER;
  }

  void end() {
    if (log != null) {
      log.end(endpoint.clockPs());
    }
  }

  /** {@code only} is the awaited operation, or null if there are several. */
  void enterWait(String name, @Nullable Operation only) {
    call = name;
    activityName = name;
    progress.noteCall();
    if (log != null) {
      boolean step = only != null && only.context().use() == Context.Use.LIBRARY;
      begin(Activity.WAITING, name, only != null && step ? only.context().id() : RankLog.SINGLE);
      if (only != null && !step) {
        log.concerns(only.peer(), only.buffer().bytes());
      }
    }
    if (computed) {
      progress.reportStall(name, true);
    }
    progress();
  }

  /** Returns how many operations have yet to finish. */
  int enterWaitFor(String name, Operation operation) {
    enterWait(name, operation);
    if (operation.isDone()) {
      return 0;
    }
    first = operation;
    several = null;
    operation.setWaiter(waiter);
    return 1;
  }

  int enterWaitFor(String name, List<Operation> operations) {
    enterWait(name, null);
    int unfinished = 0;
    for (Operation operation : operations) {
      if (!operation.isDone() && operation.setWaiter(waiter) == null) {
        unfinished++;
      }
    }
    if (unfinished > 0) {
      several = operations;
    }
    return unfinished;
  }

  static long readyPs(List<Operation> operations) {
    long readyPs = 0;
    for (Operation operation : operations) {
      readyPs = Math.max(readyPs, operation.readyPs());
    }
    return readyPs;
  }

  long enterBlock(int operations) {
    missing = operations;
    polling = null;
    return endpoint.clockPs();
  }

  void leaveBlock(long sincePs) {
    checkTimeout(endpoint.clockPs() - sincePs);
    endpoint.spend(endpoint.config().costs().wakeUpPs());
  }

  /** Fails the job if a wait has taken longer than {@code opal_progress_timeout}. */
  private void checkTimeout(long waitedPs) {
    int timeout = endpoint.config().tuning().timeoutSeconds();
    if (timeout > 0 && Picos.toSeconds(waitedPs) > timeout) {
      process.abort(
          1,
          "waited in "
              + call
              + " for over its opal_progress_timeout of "
              + timeout
              + " s. Raise that, or balance the ranks' work");
    }
  }

  boolean leavesTooFarAhead(long readyPs) {
    endpoint.advanceTo(readyPs);
    if (log != null) {
      log.end(endpoint.clockPs(), causeIfLate());
    }
    several = null;
    if (computed) {
      computed = false;
      endpoint.spend(endpoint.config().costs().afterComputePs());
    }
    return endpoint.clockPs() - context.nowPs() > Waits.MAX_LEAD_PS;
  }

  void enterComputation(long picos, String name) {
    if (polling != null) {
      polling.computed();
    }
    begin(Activity.COMPUTATION, name, RankLog.SINGLE);
    endpoint.spend(picos);
    computing = true;
    computed |= picos > 0;
  }

  /** Asks to be woken when virtual time reaches the rank's clock, and returns that. */
  long planWake() {
    long untilPs = endpoint.clockPs();
    if (untilPs > context.nowPs()) {
      context.wakeAt(untilPs, looksEndless());
    }
    return untilPs;
  }
}
