package org.fujizuka.mpi.internal.group;

import org.fujizuka.jobs.Booking;
import org.fujizuka.jobs.Placement;

/** Where a launch's ranks and nodes lie, on the machine's axes and in the job's shape. */
public final class Geometry {
  private final Booking booking;
  private final Placement placement;
  private final int[] positionOfNode;

  public Geometry(Booking booking, Placement placement) {
    this.booking = booking;
    this.placement = placement;
    positionOfNode = new int[booking.block().nodes()];
    for (int position = 0; position < booking.nodes().length; position++) {
      positionOfNode[booking.nodes()[position]] = position;
    }
  }

  int nodeOf(int world) {
    return placement.node(world);
  }

  public int[] logical(int node) {
    return booking.shape().coordinates(positionOfNode[node]);
  }

  public int[] physical(int node) {
    return booking.block().coordinates(node);
  }
}
