package org.fujizuka.mpi.internal.collective.call;

import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.mpi.internal.process.Task;
import org.jspecify.annotations.Nullable;

/**
 * Begins a blocking collective, and returns the rest of it as a task. An algorithm that is no state
 * machine blocks here, and leaves nothing to the task.
 */
public final class CollectiveTasks {
  private CollectiveTasks() {}

  public static Task barrier(CommState comm) {
    Invocation call = Invocation.next(comm, "MPI_Barrier");
    return call.inSteps(CollectiveOperations.of(comm).barrier(call));
  }

  public static Task bcast(CommState comm, Buffer buffer, int root) {
    Invocation call = Invocation.next(comm, "MPI_Bcast");
    return call.inSteps(CollectiveOperations.of(comm).bcast(call, buffer, root));
  }

  public static Task reduce(
      CommState comm, Buffer send, @Nullable Buffer receive, Op op, int root) {
    Invocation call = Invocation.next(comm, "MPI_Reduce");
    return call.inSteps(CollectiveOperations.of(comm).reduce(call, send, receive, op, root));
  }

  public static Task allreduce(CommState comm, Buffer send, Buffer receive, Op op) {
    Invocation call = Invocation.next(comm, "MPI_Allreduce");
    return call.inSteps(
        CollectiveOperations.of(comm).reduceOnAll(call, Collective.ALLREDUCE, send, receive, op));
  }
}
