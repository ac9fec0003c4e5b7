package org.fujizuka.mpi.internal.topology;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.internal.collective.call.Arguments;
import org.fujizuka.mpi.internal.collective.call.Invocation;
import org.fujizuka.mpi.internal.transport.Operation;

/** The neighbourhood collectives of a grid: one message to and from each side of each dimension. */
public final class NeighborCollectives {
  private NeighborCollectives() {}

  public static void allgather(Invocation call, Grid grid, Buffer send, Blocks receive) {
    Buffer own = Arguments.buffer(call, send);
    exchange(call, grid, _ -> own, receive);
  }

  public static void alltoall(Invocation call, Grid grid, Blocks send, Blocks receive) {
    exchange(call, grid, Arguments.blocks(call, send, 2 * grid.lengths().length)::get, receive);
  }

  /** The tag is the receiver's side, because on a ring of 1 or 2 both sides are the same rank. */
  private static void exchange(
      Invocation call, Grid grid, IntFunction<Buffer> sent, Blocks receive) {
    int sides = Arguments.blocks(call, receive, 2 * grid.lengths().length).count();
    List<Operation> transfers = new ArrayList<>();
    call.spend(call.costs().entryPs());
    for (int side = 0; side < sides; side++) {
      int peer = grid.moved(call.rank(), side / 2, side % 2 == 0 ? -1 : 1);
      if (peer != Comm.PROC_NULL) {
        transfers.add(call.receiveFrom(call.members().world(peer), receive.get(side), side));
        transfers.add(call.sendTo(call.members().world(peer), sent.apply(side), side ^ 1));
      }
    }
    transfers.forEach(call::await);
  }
}
