package org.fujizuka.mpi.internal.topology;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.call.Arguments;
import org.fujizuka.mpi.internal.collective.call.Invocation;
import org.fujizuka.mpi.internal.transport.Operation;

/** The neighbourhood collectives: one message from each source, and one to each destination. */
public final class NeighborCollectives {
  private NeighborCollectives() {}

  public static Pipeline allgather(Invocation call, Neighbors peers, Buffer send, Blocks receive) {
    Buffer own = Arguments.buffer(call, send);
    return exchange(call, peers, _ -> own, receive);
  }

  public static Pipeline alltoall(Invocation call, Neighbors peers, Blocks send, Blocks receive) {
    return exchange(
        call, peers, Arguments.blocks(call, send, peers.destinations().length)::get, receive);
  }

  private static Pipeline exchange(
      Invocation call, Neighbors peers, IntFunction<Buffer> sent, Blocks receive) {
    int[] sources = peers.sources();
    int[] destinations = peers.destinations();
    Blocks received = Arguments.blocks(call, receive, sources.length);
    List<Operation> transfers = new ArrayList<>();
    call.spend(call.costs().entryPs());
    for (int block = 0; block < Math.max(sources.length, destinations.length); block++) {
      if (block < sources.length && sources[block] != Comm.PROC_NULL) {
        int source = call.members().world(sources[block]);
        transfers.add(call.receiveFrom(source, received.get(block), peers.receiveTag(block)));
      }
      if (block < destinations.length && destinations[block] != Comm.PROC_NULL) {
        int destination = call.members().world(destinations[block]);
        transfers.add(call.sendTo(destination, sent.apply(block), peers.sendTag(block)));
      }
    }
    return Pipeline.of(transfers);
  }
}
