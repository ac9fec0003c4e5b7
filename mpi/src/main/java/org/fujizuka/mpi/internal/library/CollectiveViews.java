package org.fujizuka.mpi.internal.library;

import java.util.function.Consumer;
import java.util.function.Function;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.call.Invocation;
import org.fujizuka.mpi.internal.collective.call.PersistentCollective;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.mpi.internal.process.Task;
import org.fujizuka.mpi.internal.topology.Neighbors;

/** Views of a communicator whose collectives are made in another way. */
public final class CollectiveViews {
  private CollectiveViews() {}

  /** It has the neighbours of a communicator that has any, and is asked for them only then. */
  private static class View extends NeighborCommunicator {
    private final Comm comm;

    View(Comm comm) {
      super(CommState.of(comm));
      this.comm = comm;
    }

    @Override
    Neighbors neighbors() {
      return ((NeighborCommunicator) comm).neighbors();
    }
  }

  /**
   * For {@code MPIX_NAME_init}. Its non-blocking collectives start nothing, and return persistent
   * requests with this name.
   */
  public static Comm persistent(Comm comm, String name) {
    return new View(comm) {
      @Override
      public Request start(String immediate, Consumer<Invocation> work) {
        return new PersistentCollective(state(), name, work);
      }
    };
  }

  /** Its blocking collectives only begin, and hand over their rest as a task. */
  public static Comm inTasks(Comm comm, Consumer<Task> rest) {
    return new View(comm) {
      @Override
      public void block(String name, Function<Invocation, Pipeline> body) {
        Invocation call = Invocation.next(state(), name);
        rest.accept(call.inSteps(body.apply(call)));
      }
    };
  }
}
