package org.fujizuka.mpi.internal.library;

import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.CartComm;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.internal.collective.call.Invocation;
import org.fujizuka.mpi.internal.communicator.CommFactory;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.mpi.internal.topology.CartFactory;
import org.fujizuka.mpi.internal.topology.Grid;
import org.fujizuka.mpi.internal.topology.NeighborCollectives;

/** A communicator on a grid. */
class CartCommunicator extends Communicator implements CartComm {
  // The grid's two arrays are kept here, which saves an object in each rank.
  private final int[] lengths;
  private final boolean[] periods;
  private final boolean reordered;

  CartCommunicator(CartFactory.Result made) {
    this(made.state(), made.grid(), made.reordered());
  }

  CartCommunicator(CommState state, Grid grid, boolean reordered) {
    super(state);
    lengths = grid.lengths();
    periods = grid.periods();
    this.reordered = reordered;
  }

  final Grid grid() {
    return new Grid(lengths, periods);
  }

  @Override
  public boolean isReordered() {
    return reordered;
  }

  @Override
  public int[] lengths() {
    return lengths.clone();
  }

  @Override
  public boolean[] periods() {
    return periods.clone();
  }

  @Override
  public int[] coords(int rank) {
    return grid().coords(rank);
  }

  @Override
  public int rankAt(int... coords) {
    return grid().rankAt(coords);
  }

  @Override
  public Shift shift(int dimension, int displacement) {
    return grid().shift(rank(), dimension, displacement);
  }

  @Override
  public CartComm sub(boolean... remain) {
    return new CartCommunicator(CartFactory.sub(state(), grid(), remain));
  }

  @Override
  public CartComm dup() {
    return new CartCommunicator(CommFactory.duplicate(state(), "MPI_Comm_dup"), grid(), reordered);
  }

  @Override
  public void neighborAllgather(Buffer send, Blocks receive) {
    NeighborCollectives.allgather(
        Invocation.next(state(), "MPI_Neighbor_allgather"), grid(), send, receive);
  }

  @Override
  public void neighborAlltoall(Blocks send, Blocks receive) {
    NeighborCollectives.alltoall(
        Invocation.next(state(), "MPI_Neighbor_alltoall"), grid(), send, receive);
  }

  @Override
  public Request ineighborAllgather(Buffer send, Blocks receive) {
    return start(
        "MPI_Ineighbor_allgather",
        call -> NeighborCollectives.allgather(call, grid(), send, receive));
  }

  @Override
  public Request ineighborAlltoall(Blocks send, Blocks receive) {
    return start(
        "MPI_Ineighbor_alltoall",
        call -> NeighborCollectives.alltoall(call, grid(), send, receive));
  }
}
