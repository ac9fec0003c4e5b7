package org.fujizuka.mpi.internal.library;

import static java.util.Objects.requireNonNull;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.LastCall;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.SendMode;
import org.fujizuka.mpi.Steps;
import org.fujizuka.mpi.internal.pointtopoint.BlockingCall;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.mpi.internal.process.Task;
import org.fujizuka.mpi.internal.request.Requests;
import org.jspecify.annotations.Nullable;

/** Takes a program through its {@link Steps}, from {@code MPI_Init} to {@code MPI_Finalize}. */
final class SteppedProgram extends Task implements LastCall {
  private final Rank process;
  private @Nullable Mpi mpi;

  /** Null once the last step has been taken. */
  private @Nullable Steps steps;

  /** What the present step has asked for at its end. */
  private @Nullable Task last;

  private SteppedProgram(Rank process, Steps steps) {
    this.process = process;
    this.steps = steps;
  }

  static void begin(Rank process, Steps steps) {
    if (process.runsInSteps) {
      throw new MpiException("Mpi.runInSteps was called twice. Call it once, at the end of main");
    }
    process.runsInSteps = true;
    SteppedProgram program = new SteppedProgram(process, steps);
    Task init = Initialisation.of(process).inSteps(opened -> program.mpi = opened);
    process.tasks().begin(program);
    process.tasks().begin(init);
  }

  @Override
  protected boolean step() {
    if (steps == null) {
      requireNonNull(mpi).close();
      return false;
    }
    if (!steps.step(requireNonNull(mpi), this)) {
      steps = null;
    }
    process.hasMadeLastCall = false;
    if (last != null) {
      process.tasks().begin(last);
      last = null;
    }
    return true;
  }

  @Override
  protected int prefetch() {
    // Neither can be true, but each test reads an object.
    return steps instanceof Comm || (mpi != null && mpi.world() instanceof Steps) ? 1 : 0;
  }

  private void endWith(Task task) {
    last = task;
    process.hasMadeLastCall = true;
  }

  @Override
  public void compute(double seconds) {
    process.requireOwner("Mpi.compute");
    endWith(process.clock().computation(seconds));
  }

  @Override
  public void send(Comm comm, Buffer buffer, int destination, int tag) {
    endWith(BlockingCall.send(CommState.of(comm), buffer, destination, tag, SendMode.STANDARD));
  }

  @Override
  public void recv(Comm comm, Buffer buffer, int source, int tag) {
    endWith(BlockingCall.receive(CommState.of(comm), buffer, source, tag));
  }

  @Override
  public void sendrecv(
      Comm comm,
      Buffer send,
      int destination,
      int sendTag,
      Buffer receive,
      int source,
      int receiveTag) {
    endWith(
        BlockingCall.exchange(
            CommState.of(comm), send, destination, sendTag, receive, source, receiveTag));
  }

  @Override
  public void awaitAll(Request... requests) {
    endWith(new Requests(process, "MPI_Waitall", requests).awaitingAll());
  }

  @Override
  public void barrier(Comm comm) {
    CollectiveViews.inTasks(comm, this::endWith).barrier();
  }

  @Override
  public void bcast(Comm comm, Buffer buffer, int root) {
    CollectiveViews.inTasks(comm, this::endWith).bcast(buffer, root);
  }

  @Override
  public void reduce(Comm comm, Buffer send, @Nullable Buffer receive, Op op, int root) {
    CollectiveViews.inTasks(comm, this::endWith).reduce(send, receive, op, root);
  }

  @Override
  public void allreduce(Comm comm, Buffer send, Buffer receive, Op op) {
    CollectiveViews.inTasks(comm, this::endWith).allreduce(send, receive, op);
  }
}
