package org.fujizuka.mpi.internal.library;

import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.NeighborComm;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.mpi.internal.topology.NeighborCollectives;
import org.fujizuka.mpi.internal.topology.Neighbors;

/** What the communicators on grids and on graphs share. */
abstract class NeighborCommunicator extends Communicator implements NeighborComm {
  NeighborCommunicator(CommState state) {
    super(state);
  }

  abstract Neighbors neighbors();

  @Override
  public final int[] sources() {
    return neighbors().sources().clone();
  }

  @Override
  public final int[] destinations() {
    return neighbors().destinations().clone();
  }

  @Override
  public final void neighborAllgather(Buffer send, Blocks receive) {
    block(
        "MPI_Neighbor_allgather",
        call -> NeighborCollectives.allgather(call, neighbors(), send, receive));
  }

  @Override
  public final void neighborAlltoall(Blocks send, Blocks receive) {
    block(
        "MPI_Neighbor_alltoall",
        call -> NeighborCollectives.alltoall(call, neighbors(), send, receive));
  }

  @Override
  public final Request ineighborAllgather(Buffer send, Blocks receive) {
    return immediate(
        "MPI_Ineighbor_allgather",
        call -> NeighborCollectives.allgather(call, neighbors(), send, receive));
  }

  @Override
  public final Request ineighborAlltoall(Blocks send, Blocks receive) {
    return immediate(
        "MPI_Ineighbor_alltoall",
        call -> NeighborCollectives.alltoall(call, neighbors(), send, receive));
  }
}
