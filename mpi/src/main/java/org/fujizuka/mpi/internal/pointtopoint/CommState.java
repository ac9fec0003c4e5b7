package org.fujizuka.mpi.internal.pointtopoint;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.SendMode;
import org.fujizuka.mpi.internal.collective.call.Invocation;
import org.fujizuka.mpi.internal.gates.GateNetwork;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.protocol.mpi.CollectiveCall;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.result.Stuck;
import org.jspecify.annotations.Nullable;

/**
 * One rank's place in a communicator. It checks peers and tags, and numbers the collective calls.
 */
public final class CommState {
  /** Stands for an operation that had nothing to do. No one waits for it, so ranks can share it. */
  public static final Operation FINISHED = finished();

  public final MpiProcess process;
  public final Members members;

  /** The other group of an inter-communicator. */
  public final @Nullable Members remote;

  public final int rank;
  public final Context context;
  public GateNetwork gates = GateNetwork.NONE;
  private int calls;
  private int callsEnteredByAll;
  private boolean freed;

  public CommState(MpiProcess process, long id, Members members, @Nullable Members remote) {
    this(process, Context.of(id, Context.Use.PROGRAM), members, remote);
  }

  public CommState(MpiProcess process, Context context, Members members, @Nullable Members remote) {
    this.process = process;
    this.members = members;
    this.remote = remote;
    rank = members.rankOf(process.rank());
    this.context = context;
    process.transport().memory().addMembers(allMembers());
  }

  private static Operation finished() {
    Operation operation =
        Operation.waitingFor(
            Stuck.Need.MESSAGE, Context.of(0, Context.Use.LIBRARY), Comm.PROC_NULL);
    operation.finish(0);
    return operation;
  }

  private int allMembers() {
    return members.size() + (remote == null ? 0 : remote.size());
  }

  public long id() {
    return context.id();
  }

  /** The ranks that a peer's number counts. */
  public Members peers() {
    return remote == null ? members : remote;
  }

  public void enter(String call) {
    process.enter(call);
    if (freed) {
      throw new MpiException(
          call + ": its communicator or window has been freed (MPI_ERR_COMM). Free it last");
    }
  }

  public void free() {
    freed = true;
    gates.release();
    process.transport().memory().addMembers(-allMembers());
  }

  /** Starts the next collective call. */
  public Invocation nextCollective(String name) {
    enter(name);
    process.waits().onOperationStarted();
    return new Invocation(this, members, CollectiveCall.plain(name, id(), calls++));
  }

  /** The call has returned, which it cannot do before every rank has entered it. */
  public void synchronisedBy(CollectiveCall call) {
    callsEnteredByAll = call.number() + 1;
  }

  public void check(String call, int peer, int tag, boolean send) {
    enter(call);
    int size = peers().size();
    if (peer >= size || (peer < 0 && peer != Comm.PROC_NULL && (send || peer != Comm.ANY_SOURCE))) {
      throw new MpiException(
          call
              + ": there is no rank "
              + peer
              + " (MPI_ERR_RANK). The ranks are 0 to "
              + (size - 1));
    } else if (tag < 0 && (send || tag != Comm.ANY_TAG)) {
      throw new MpiException(call + ": the tag is " + tag + " (MPI_ERR_TAG). A tag is 0 or more");
    }
  }

  /** A buffer that a call cannot do without. */
  @SuppressWarnings("ReferenceEquality")
  public static Buffer required(@Nullable Buffer buffer) {
    if (buffer == null) {
      throw new NullPointerException("the buffer is null (MPI_ERR_BUFFER)");
    }
    if (buffer == Buffer.IN_PLACE) {
      throw new MpiException("MPI_IN_PLACE is not allowed here (MPI_ERR_BUFFER). Pass a buffer");
    }
    return buffer;
  }

  public Operation send(Context in, Buffer buffer, int destination, int tag, SendMode mode) {
    return send(in, buffer, destination, tag, mode, false);
  }

  Operation send(
      Context in, Buffer buffer, int destination, int tag, SendMode mode, boolean blocking) {
    process.waits().onOperationStarted();
    if (destination == Comm.PROC_NULL) {
      return FINISHED;
    }
    if (mode == SendMode.BUFFERED) {
      process.attachedBuffer().send(in, required(buffer), peers().world(destination), tag);
      return FINISHED;
    }
    Operation send =
        new Operation(
            mode == SendMode.READY ? Context.of(in.id(), Context.Use.READY_SEND) : in,
            required(buffer),
            peers().world(destination),
            tag);
    process
        .transport()
        .send(send.afterCollectives(blocking ? calls : -1), mode == SendMode.SYNCHRONOUS);
    return send;
  }

  public Operation receive(Context in, Buffer buffer, int source, int tag) {
    process.waits().onOperationStarted();
    if (source == Comm.PROC_NULL) {
      return FINISHED;
    }
    Operation receive = matching(in, required(buffer), source, tag);
    process.transport().receiver().post(receive.afterCollectives(callsEnteredByAll));
    return receive;
  }

  /** A receive or a probe that has not been posted. */
  Operation matching(Context in, Buffer buffer, int source, int tag) {
    return new Operation(
        in, buffer, source == Comm.ANY_SOURCE ? source : peers().world(source), tag);
  }
}
