package org.fujizuka.mpi.internal.transport;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.result.Stuck.Need;
import org.jspecify.annotations.Nullable;

/**
 * Something that a rank can wait for: mostly one send or receive. Its peer is a rank of the launch.
 */
public final class Operation extends MatchQueue.Entry<Operation> implements Team.Transfer {
  public static final Buffer NOTHING = Buffer.ofSize(0);

  /** Stands for an operation that had nothing to do. No one waits for it, so all ranks share it. */
  public static final Operation FINISHED = finished();

  final Buffer buffer;

  /** What the operation waits for, or null once it has finished. */
  @Nullable Need need = Need.MESSAGE;

  /** The message that a receive has matched, or the answer to a request. */
  @Nullable PeerMessage answer;

  /** A send's sequence number among those to its peer. */
  int sequence;

  /** How many parts of a receive's data have arrived. */
  byte parts;

  /**
   * For a blocking send, the collectives called before it. For a receive, those that all ranks are
   * known to have entered.
   */
  int collectives = -1;

  boolean sends;

  boolean synchronous;

  boolean truncated;

  /** Whether it is a collective's send to another peer than the one before. */
  boolean toNewPeer;

  /** Whether it is a send that did not wait for its receive. */
  boolean eager;

  /** For a receive, the last eager send that the program had waited for. */
  @Nullable Operation lastSend;

  @Nullable Operation step;

  private @Nullable Runnable waiter;
  private @Nullable Runnable watcher;
  private long readyPs;

  public Operation(Context context, Buffer buffer, int peer, int tag) {
    super(context, peer, tag);
    this.buffer = buffer;
  }

  private static Operation finished() {
    Operation operation =
        waitingFor(Need.MESSAGE, Context.of(0, Context.Use.LIBRARY), Comm.PROC_NULL);
    operation.finish(0);
    return operation;
  }

  /** Makes an operation that moves no data of its own. */
  public static Operation waitingFor(Need need, Context context, int peer) {
    return new Operation(context, NOTHING, peer, Comm.ANY_TAG).waitingFor(need);
  }

  public Operation afterCollectives(int calls) {
    collectives = calls;
    return this;
  }

  public void goesToNewPeer() {
    toNewPeer = true;
  }

  public Operation waitingFor(Need other) {
    need = other;
    return this;
  }

  /** Records the step that the operation is at, for a deadlock report. */
  public void setStep(Operation current) {
    step = current;
  }

  public boolean isSend() {
    return sends;
  }

  public boolean isDone() {
    return need == null;
  }

  /**
   * Finishes the operation. It is complete at {@code atPs}, which may be ahead of the rank's clock.
   */
  public void finish(long atPs) {
    need = null;
    readyPs = atPs;
    lastSend = null;
    if (watcher != null) {
      watcher.run();
      watcher = null;
    }
    Runnable callback = waiter;
    if (callback != null) {
      waiter = null;
      callback.run();
    }
  }

  /** Sets or removes the callback for its end, and returns the previous one. */
  public @Nullable Runnable setWaiter(@Nullable Runnable other) {
    Runnable before = waiter;
    waiter = other;
    return before;
  }

  /** Sets a second callback, which runs before the waiter, whatever the program waits for. */
  public void setWatcher(Runnable other) {
    watcher = other;
  }

  /** Whether the message was longer than the buffer. */
  public boolean isTruncated() {
    return truncated;
  }

  public long readyPs() {
    return readyPs;
  }

  public int peer() {
    return peer;
  }

  public Buffer buffer() {
    return buffer;
  }

  public Context context() {
    return context;
  }

  public @Nullable PeerMessage answer() {
    return answer;
  }

  /** The message that a receive has taken or a probe has seen. */
  public PeerMessage.@Nullable Matchable matched() {
    return answer instanceof PeerMessage.Matchable message ? message : null;
  }
}
