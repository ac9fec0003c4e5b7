package org.fujizuka.mpi.internal.topology;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.fujizuka.jobs.allocation.JobResources;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.mpi.Fujitsu;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.internal.group.Geometry;
import org.fujizuka.mpi.internal.group.Members;

/**
 * Translates between ranks and the coordinates of their nodes, for the {@code FJMPI_Topology}
 * calls.
 */
public record TofuTopology(JobResources resources, Placement placement, Geometry geometry) {

  public int[] coords(Members members, int rank, Fujitsu.View view) {

    if (rank < 0 || rank >= members.size()) {
      throw new MpiException(
          "FJMPI_Topology_get_coords: there is no rank "
              + rank
              + " (MPI_ERR_RANK). The ranks are 0 to "
              + (members.size() - 1));
    }

    int node = placement.node(members.world(rank));
    int[] coords = view == Fujitsu.View.LOGICAL ? geometry.logical(node) : geometry.physical(node);
    int[] origin = origin(members, view, coords.length);
    Arrays.setAll(coords, axis -> coords[axis] - origin[axis]);
    return coords;
  }

  private int[] origin(Members members, Fujitsu.View view, int axes) {
    return view == Fujitsu.View.TOFU_REL
        ? geometry.physical(placement.node(members.world(0)))
        : new int[axes];
  }

  public int[] ranks(Members members, Fujitsu.View view, int... coords) {

    int[] extents =
        view == Fujitsu.View.LOGICAL ? resources.shape().lengths() : resources.block().extents();
    if (coords.length != extents.length) {
      throw new MpiException(
          "FJMPI_Topology_get_ranks: this view has "
              + extents.length
              + " coordinates (MPI_ERR_ARG). Give them all");
    }
    int[] place = origin(members, view, extents.length);
    Arrays.setAll(place, axis -> place[axis] + coords[axis]);
    if (IntStream.range(0, place.length)
        .anyMatch(axis -> place[axis] < 0 || place[axis] >= extents[axis])) {
      return new int[0];
    }
    int node =
        view == Fujitsu.View.LOGICAL
            ? resources.nodes()[resources.shape().position(place)]
            : IntStream.range(0, place.length)
                .map(axis -> place[axis] * resources.block().stride(axis))
                .sum();
    return IntStream.range(0, placement.ranksOn(node))
        .map(index -> members.rankOf(placement.rankAt(node, index)))
        .filter(rank -> rank != Members.ABSENT)
        .sorted()
        .toArray();
  }
}
