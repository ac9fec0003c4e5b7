package org.fujizuka.mpi.internal.collective.call;

import java.util.function.Consumer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.PersistentRequest;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.internal.library.CartCommunicator;
import org.fujizuka.mpi.internal.library.Communicator;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.protocol.mpi.CollectiveCall;

/**
 * The request of {@code MPIX_NAME_init}. The ranks make such requests in one order, and may then
 * start them in any, so each counts its calls apart from its communicator.
 */
public final class PersistentCollective extends CollectiveRequest implements PersistentRequest {
  private final Consumer<Invocation> body;
  private final long id;
  private int starts;

  private PersistentCollective(CommState seat, String name, Consumer<Invocation> body) {
    super(seat, name);
    this.body = body;
    id = seat.nextCollective(name).id();
  }

  /** A view whose non-blocking collectives start nothing, and give such requests of this name. */
  public static Comm viewOf(Comm comm, String name) {
    CommState seat = Communicator.seatOf(comm);
    if (comm instanceof CartCommunicator grid) {
      return new CartCommunicator(seat, grid.lengths(), grid.periods(), grid.isReordered()) {
        @Override
        public Request start(String immediate, Consumer<Invocation> work) {
          return new PersistentCollective(seat(), name, work);
        }
      };
    }
    return new Communicator(seat) {
      @Override
      public Request start(String immediate, Consumer<Invocation> work) {
        return new PersistentCollective(seat(), name, work);
      }
    };
  }

  @Override
  public void start() {
    requireIdle();
    seat.process.waits().onOperationStarted();
    run(new Invocation(seat, seat.members, CollectiveCall.plain(origin(), id, starts++)), body);
  }
}
