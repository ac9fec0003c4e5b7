package org.fujizuka.mpi.internal.endpoint;

import org.fujizuka.config.Machine;
import org.fujizuka.config.hardware.Network;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.config.mpi.MpiCosts;
import org.fujizuka.config.torus.Routes;
import org.fujizuka.jobs.allocation.JobResources;
import org.fujizuka.jobs.placement.Placement;

/** What the transports of one launch share. */
public record TransportConfig(
    JobResources booking,
    Placement placement,
    Routes routes,
    Network network,
    MpiCosts costs,
    Tuning tuning) {
  public static TransportConfig of(
      JobResources booking, Placement placement, Routes routes, Mca mca) {
    Machine machine = booking.machine();
    return new TransportConfig(
        booking,
        placement,
        routes,
        machine.network(),
        machine.mpi(),
        Tuning.of(machine, mca, placement));
  }

  public Machine machine() {
    return booking.machine();
  }

  /** Between two ranks' nodes. */
  public int hops(int rank, int other) {
    return routes.hops(placement.node(rank), placement.node(other));
  }
}
