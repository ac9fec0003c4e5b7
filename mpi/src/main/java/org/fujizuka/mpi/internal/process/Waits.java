package org.fujizuka.mpi.internal.process;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.fujizuka.actors.rank.RankContext;
import org.fujizuka.actors.statistics.RankLog;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.mpi.internal.transport.Transport;
import org.fujizuka.protocol.disk.DiskResult;
import org.fujizuka.protocol.recording.Activity;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which a rank passes virtual time: it blocks on operations, polls them, or computes.
 */
public final class Waits extends Waiting {
  /** A rank that never waits lets virtual time catch up once it is this far ahead. */
  public static final long MAX_LEAD_PS = 50_000_000;

  private boolean inAcp;

  Waits(MpiProcess process, RankContext context, Endpoint endpoint, Transport transport) {
    super(process, context, endpoint, transport);
  }

  /** Blocks until one operation has finished. */
  public void await(String name, Operation operation) {
    block(enterWaitFor(name, operation));
    leave(operation.readyPs());
  }

  public void awaitAll(String name, List<Operation> operations) {
    block(enterWaitFor(name, operations));
    leave(readyPs(operations));
  }

  /** Blocks until any of some requests has finished. */
  public void awaitAny(String name, OperationSet requests) {
    enterWait(name, null);
    if (!requests.hasFinished()) {
      several = requests.operations();
      requests.setWaiter(waiter);
      try {
        block(1);
      } finally {
        requests.setWaiter(null);
      }
    }
    leave(requests.firstCompletionPs(endpoint.clockPs()));
  }

  private void block(int operations) {
    if (operations == 0) {
      return;
    }
    long sincePs = enterBlock(operations);
    try {
      while (missing > 0) {
        pauseOrServe();
      }
    } finally {
      missing = 0;
    }
    leaveBlock(sincePs);
  }

  /** A signal's handler runs in the middle of the wait, and may wait for things of its own. */
  private void pauseOrServe() {
    RankSignals signals = process.signals;
    if (signals == null || !signals.isDue()) {
      if (signals != null) {
        signals.planAlarm();
      }
      process.pause();
      return;
    }
    String name = call;
    List<Operation> operations = several == null ? List.of(requireNonNull(first)) : several;
    Runnable own = waiter;
    signals.interrupted.put(own, missing);
    missing = 0;
    waiter =
        new Runnable() {
          @Override
          public void run() {
            countFor(this);
          }
        };
    end();
    signals.serve();
    waiter = own;
    missing = requireNonNull(signals.interrupted.remove(own));
    enterWait(name, null);
    several = operations;
  }

  private void leave(long readyPs) {
    if (leavesTooFarAhead(readyPs)) {
      sleep();
    }
  }

  /** Whether the operation is complete by the rank's own clock. */
  public boolean isComplete(Operation operation) {
    return operation.isDone() && operation.readyPs() <= endpoint.clockPs();
  }

  /** Tests a condition. If it fails, spends the time of a poll and tests once more. */
  public boolean poll(String name, List<Operation> operations, BooleanSupplier succeeded) {
    progress.noteCall();
    progress.reportStall(name, false);
    progress();
    if (succeeded.getAsBoolean()) {
      return true;
    }
    failPoll(name, operations);
    progress();
    return succeeded.getAsBoolean();
  }

  /** Spends the time of a failed poll. */
  public void failPoll(String name, List<Operation> operations) {
    call = name;
    several = operations;
    // Another thread's work takes no virtual time, and may be what ends the loop.
    if (polling == null
        || (polling.isAtCheckpoint()
            && process.launch().nativeProcesses().hasBusyThreads(process.rank()))) {
      polling =
          new Polling(endpoint.config().costs().polling(), endpoint.config().placement().ranks());
    }
    beginPoll(name);
    endpoint.spend(polling.fail(endpoint.config().costs().pollPs()));
    sleep();
    end();
  }

  /** Lets ACP's thread handle a message. Returns whether the program can continue. */
  boolean runOnAcpThread(Runnable work) {
    polling = null;
    endpoint.runOnAssistantCore(work);
    return inAcp && requireNonNull(first).isDone();
  }

  /** Blocks in ACP. MPI makes no progress meanwhile, as during a computation. */
  public void awaitAcp(String name, Operation operation) {
    endpoint.noteCall(name, false);
    begin(Activity.WAITING, name, RankLog.SINGLE);
    if (!operation.isDone()) {
      call = name;
      first = operation;
      several = null;
      polling = null;
      inAcp = true;
      try {
        process.pause();
      } finally {
        inAcp = false;
      }
    }
    endpoint.advanceTo(operation.readyPs());
    end();
    sleep();
  }

  boolean isPolling() {
    return polling != null;
  }

  public void readClock() {
    if (polling != null) {
      polling.readClock();
    }
  }

  public void compute(long picos) {
    RankSignals signals = process.signals;
    if (signals == null) {
      computeOn(picos, COMPUTATION);
    } else {
      signals.await(picos, COMPUTATION);
    }
  }

  /**
   * Computes. Only a signal to the job ends that early, and leaves the rank's clock ahead of
   * virtual time.
   */
  void computeOn(long picos, String name) {
    enterComputation(picos, name);
    try {
      sleep(process.signals);
    } finally {
      computing = false;
    }
    end();
  }

  /** Makes a file call. MPI makes no progress meanwhile, as during a computation. */
  public DiskResult inFileCall(String name, Supplier<DiskResult> fileCall) {
    polling = null;
    endpoint.noteCall(name, true);
    begin(Activity.IO, name, RankLog.SINGLE);
    computing = true;
    computed = true;
    try {
      return fileCall.get();
    } finally {
      computing = false;
      end();
    }
  }

  /** Lets virtual time reach this rank's clock. */
  public void sleep() {
    sleep(null);
  }

  private void sleep(@Nullable RankSignals interrupting) {
    long untilPs = planWake();
    while (untilPs > context.nowPs() && (interrupting == null || !interrupting.isPending())) {
      process.pause();
    }
  }
}
