package org.fujizuka.mpi.internal.library;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.fujizuka.jobs.allocation.JobResources;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Fujitsu;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.PersistentRequest;
import org.fujizuka.mpi.SendMode;
import org.fujizuka.mpi.internal.group.Geometry;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.mpi.internal.pointtopoint.ReceiveRequest;
import org.fujizuka.mpi.internal.pointtopoint.SendRequest;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.protocol.mpi.Context;
import org.jspecify.annotations.Nullable;

/** A rank's {@code FJMPI_} calls. */
public record FujitsuExtensions(MpiProcess process, @Nullable StatisticsPrinter statistics)
    implements Fujitsu {
  @Override
  public int dimension() {
    return shape().length;
  }

  @Override
  public int[] shape() {
    return process.launch().config().booking().shape().lengths().clone();
  }

  @Override
  public int[] coords(Comm comm, int rank, View view) {
    Members members = Communicator.seatOf(comm).peers();
    if (rank < 0 || rank >= members.size()) {
      throw new MpiException(
          "FJMPI_Topology_get_coords: there is no rank "
              + rank
              + " (MPI_ERR_RANK). The ranks are 0 to "
              + (members.size() - 1));
    }
    Geometry geometry = process.launch().geometry();
    int node = placement().node(members.world(rank));
    int[] coords = view == View.LOGICAL ? geometry.logical(node) : geometry.physical(node);
    int[] origin = origin(members, view, coords.length);
    Arrays.setAll(coords, axis -> coords[axis] - origin[axis]);
    return coords;
  }

  private int[] origin(Members members, View view, int axes) {
    return view == View.TOFU_REL
        ? process.launch().geometry().physical(placement().node(members.world(0)))
        : new int[axes];
  }

  private Placement placement() {
    return process.launch().config().placement();
  }

  @Override
  public int[] ranks(Comm comm, View view, int... coords) {
    Members members = Communicator.seatOf(comm).peers();
    JobResources booking = process.launch().config().booking();
    int[] extents = view == View.LOGICAL ? shape() : booking.block().extents();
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
        view == View.LOGICAL
            ? booking.nodes()[booking.shape().position(place)]
            : IntStream.range(0, place.length)
                .map(axis -> place[axis] * booking.block().stride(axis))
                .sum();
    return IntStream.range(0, placement().ranksOn(node))
        .map(index -> members.rankOf(placement().rankAt(node, index)))
        .filter(rank -> rank != Members.ABSENT)
        .sorted()
        .toArray();
  }

  @Override
  public PersistentRequest prequestSendInit(Comm comm, Buffer buffer, int destination, int tag) {
    CommState seat = Communicator.seatOf(comm);
    seat.check("FJMPI_Prequest_send_init", destination, tag, true);
    return new SendRequest.Persistent(
        seat, extended(seat), CommState.required(buffer), destination, tag, SendMode.STANDARD);
  }

  @Override
  public PersistentRequest prequestRecvInit(Comm comm, Buffer buffer, int source, int tag) {
    CommState seat = Communicator.seatOf(comm);
    seat.check("FJMPI_Prequest_recv_init", source, tag, false);
    return new ReceiveRequest.Persistent(
        seat, extended(seat), CommState.required(buffer), source, tag);
  }

  private static Context extended(CommState seat) {
    return Context.of(~seat.id(), Context.Use.EXTENDED);
  }

  @Override
  public void progressStart() {
    assist("FJMPI_Progress_start", true);
  }

  @Override
  public void progressStop() {
    assist("FJMPI_Progress_stop", false);
  }

  private void assist(String call, boolean on) {
    process.enter(call);
    process.waits().progress();
    process.waits().progressEngine().setInSection(on);
  }

  @Override
  public void collectionStart() {
    collect("FJMPI_Collection_start", all -> all.setCollecting(true));
  }

  @Override
  public void collectionStop() {
    collect("FJMPI_Collection_stop", all -> all.setCollecting(false));
  }

  @Override
  public void collectionClear() {
    collect("FJMPI_Collection_clear", StatisticsPrinter::clear);
  }

  @Override
  public void collectionPrint(String name) {
    collect(
        "FJMPI_Collection_print",
        all -> all.printSection(name.substring(0, Math.min(name.length(), SECTION_NAME_LENGTH))));
  }

  private void collect(String call, Consumer<StatisticsPrinter> action) {
    process.enter(call);
    if (statistics != null) {
      action.accept(statistics);
    }
  }
}
