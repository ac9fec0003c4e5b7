package org.fujizuka.mpi.internal.library;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.CartComm;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.internal.collective.call.Arguments;
import org.fujizuka.mpi.internal.collective.call.Invocation;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.mpi.internal.transport.Operation;

/** A communicator on a grid. */
public class CartCommunicator extends Communicator implements CartComm {
  private final int[] lengths;
  private final boolean[] periods;
  private final boolean reordered;

  public CartCommunicator(CommState seat, int[] lengths, boolean[] periods, boolean reordered) {
    super(seat);
    this.lengths = lengths;
    this.periods = periods;
    this.reordered = reordered;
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
    if (rank < 0 || rank >= size()) {
      throw new MpiException(
          "MPI_Cart_coords: there is no rank "
              + rank
              + " (MPI_ERR_RANK). The ranks are 0 to "
              + (size() - 1));
    }
    int[] coords = new int[lengths.length];
    for (int axis = lengths.length - 1, rest = rank; axis >= 0; rest /= lengths[axis--]) {
      coords[axis] = rest % lengths[axis];
    }
    return coords;
  }

  @Override
  public int rankAt(int... coords) {
    int rank = coords.length == lengths.length ? find(coords) : PROC_NULL;
    if (rank == PROC_NULL) {
      throw new MpiException(
          "MPI_Cart_rank: "
              + Arrays.toString(coords)
              + " lies outside the grid of "
              + Arrays.toString(lengths)
              + " (MPI_ERR_ARG)");
    }
    return rank;
  }

  private int find(int[] coords) {
    int rank = 0;
    for (int axis = 0; axis < lengths.length; axis++) {
      int wrapped = Math.floorMod(coords[axis], lengths[axis]);
      if (wrapped != coords[axis] && !periods[axis]) {
        return PROC_NULL;
      }
      rank = rank * lengths[axis] + wrapped;
    }
    return rank;
  }

  @Override
  public Shift shift(int dimension, int displacement) {
    if (dimension < 0 || dimension >= lengths.length) {
      throw new MpiException(
          "MPI_Cart_shift: the grid has no dimension "
              + dimension
              + " (MPI_ERR_DIMS). They count from 0");
    }
    return new Shift(moved(dimension, -displacement), moved(dimension, displacement));
  }

  private int moved(int dimension, int displacement) {
    int[] coords = coords(rank());
    coords[dimension] += displacement;
    return find(coords);
  }

  @Override
  public CartComm sub(boolean... remain) {
    if (remain.length != lengths.length) {
      throw new MpiException(
          "MPI_Cart_sub: the grid has "
              + lengths.length
              + " dimensions (MPI_ERR_DIMS). Say of each whether it remains");
    }
    int[] kept = IntStream.range(0, remain.length).filter(axis -> remain[axis]).toArray();
    int[] corner = coords(rank());
    boolean[] keptPeriods = new boolean[kept.length];
    for (int i = 0; i < kept.length; i++) {
      corner[kept[i]] = 0;
      keptPeriods[i] = periods[kept[i]];
    }
    return new CartCommunicator(
        divide("MPI_Cart_sub", find(corner), rank()).orElseThrow(),
        Arrays.stream(kept).map(axis -> lengths[axis]).toArray(),
        keptPeriods,
        false);
  }

  @Override
  public CartComm dup() {
    return new CartCommunicator(duplicate("MPI_Comm_dup"), lengths, periods, reordered);
  }

  @Override
  public void neighborAllgather(Buffer send, Blocks receive) {
    allgather(seat().nextCollective("MPI_Neighbor_allgather"), send, receive);
  }

  @Override
  public void neighborAlltoall(Blocks send, Blocks receive) {
    alltoall(seat().nextCollective("MPI_Neighbor_alltoall"), send, receive);
  }

  @Override
  public Request ineighborAllgather(Buffer send, Blocks receive) {
    return start("MPI_Ineighbor_allgather", call -> allgather(call, send, receive));
  }

  @Override
  public Request ineighborAlltoall(Blocks send, Blocks receive) {
    return start("MPI_Ineighbor_alltoall", call -> alltoall(call, send, receive));
  }

  private void allgather(Invocation call, Buffer send, Blocks receive) {
    Buffer own = Arguments.buffer(call, send);
    exchange(call, _ -> own, receive);
  }

  private void alltoall(Invocation call, Blocks send, Blocks receive) {
    exchange(call, Arguments.blocks(call, send, 2 * lengths.length)::get, receive);
  }

  /** A tag names the receiver's side, since on a short ring both sides are one rank. */
  private void exchange(Invocation call, IntFunction<Buffer> sent, Blocks receive) {
    int sides = Arguments.blocks(call, receive, 2 * lengths.length).count();
    List<Operation> transfers = new ArrayList<>();
    call.spend(call.costs().entryPs());
    for (int side = 0; side < sides; side++) {
      int peer = moved(side / 2, side % 2 == 0 ? -1 : 1);
      if (peer != PROC_NULL) {
        transfers.add(call.receiveFrom(call.members.world(peer), receive.get(side), side));
        transfers.add(call.sendTo(call.members.world(peer), sent.apply(side), side ^ 1));
      }
    }
    transfers.forEach(call::await);
  }
}
