package org.fujizuka.mpi.internal.process;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.fujizuka.mpi.internal.transport.Operation;
import org.jspecify.annotations.Nullable;

/** A rank's {@link Task}s, the latest first, and the wait that one of them has begun. */
public final class Tasks {
  private enum Pending {
    OPERATIONS,
    COMPUTATION,
    CATCHING_UP
  }

  private final Waiting waiting;
  private @Nullable Task latest;
  private @Nullable Pending pending;

  /** When a wait for operations began, or when any other ends. */
  private long pendingPs;

  Tasks(Waiting waiting) {
    this.waiting = waiting;
  }

  /**
   * Makes a task the next thing that the rank does, once the present step or {@code main} has
   * returned. The tasks that were begun before it go on afterwards.
   */
  public void begin(Task next) {
    next.caller = latest;
    latest = next;
  }

  /** Blocks until a task has ended. */
  public void await(Task next) {
    Task outer = latest;
    begin(next);
    while (!runAbove(outer)) {
      waiting.process.pause();
    }
  }

  /** Takes the steps that are due. Returns whether all tasks have ended. */
  boolean run() {
    return runAbove(null);
  }

  @SuppressWarnings("ReferenceEquality") // It must be the very task.
  private boolean runAbove(@Nullable Task outer) {
    while (isWaitOver()) {
      Task current = latest;
      if (current == outer || current == null) {
        return true;
      } else if (current.isOver) {
        latest = current.caller;
      } else {
        current.isOver = !current.step();
      }
    }
    return false;
  }

  int prefetch(int depth) {
    Task task = latest;
    if (task == null || depth < 2) {
      return (int) pendingPs;
    } else if (depth == 2) {
      return task.isOver ? 1 : 0;
    }
    return task.prefetch() + (task.caller == null ? 0 : task.caller.prefetch());
  }

  /** Begins the wait of {@link Waits#await} as the last act of a step. */
  public void beginAwait(String name, Operation operation) {
    if (!beginBlock(waiting.enterWaitFor(name, operation))) {
      beginLeave(operation.readyPs());
    }
  }

  /** Begins the wait of {@link Waits#awaitAll} as the last act of a step. */
  public void beginAwaitAll(String name, List<Operation> operations) {
    if (!beginBlock(waiting.enterWaitFor(name, operations))) {
      beginLeave(Waiting.readyPs(operations));
    }
  }

  /** Begins a computation as the last act of a step. */
  void beginCompute(long picos) {
    waiting.enterComputation(picos, Waiting.COMPUTATION);
    pendingPs = waiting.planWake();
    pending = Pending.COMPUTATION;
  }

  private boolean beginBlock(int operations) {
    if (operations > 0) {
      pendingPs = waiting.enterBlock(operations);
      pending = Pending.OPERATIONS;
    }
    return operations > 0;
  }

  private void beginLeave(long readyPs) {
    if (waiting.leavesTooFarAhead(readyPs)) {
      pendingPs = waiting.planWake();
      pending = Pending.CATCHING_UP;
    }
  }

  private boolean isWaitOver() {
    if (pending == Pending.OPERATIONS && waiting.missing <= 0) {
      pending = null;
      waiting.missing = 0;
      waiting.leaveBlock(pendingPs);
      List<Operation> several = waiting.several;
      beginLeave(
          several == null ? requireNonNull(waiting.first).readyPs() : Waiting.readyPs(several));
    } else if (pending != null
        && pending != Pending.OPERATIONS
        && pendingPs <= waiting.context.nowPs()) {
      if (pending == Pending.COMPUTATION) {
        waiting.computing = false;
        waiting.end();
      }
      pending = null;
    }
    return pending == null;
  }
}
