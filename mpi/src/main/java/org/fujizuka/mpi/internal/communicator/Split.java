package org.fujizuka.mpi.internal.communicator;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.call.Invocation;
import org.fujizuka.mpi.internal.collective.rooted.BinomialGather;
import org.fujizuka.mpi.internal.collective.rooted.BinomialScatter;
import org.fujizuka.mpi.internal.group.Ids;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.protocol.mpi.RankList;

/**
 * {@code MPI_Comm_split}. The colours and keys are gathered and sorted once, and each rank is
 * scattered its part of the one sorted list, so that no rank holds something for every other.
 */
final class Split {
  private static final int REQUEST_INTS = 2;
  private static final int PLACE_INTS = 2;

  private Split() {}

  /** Returns the ranks with the caller's colour, in the order of their keys. */
  static Optional<Members> run(Invocation call, int colour, int key) {
    if (colour < 0 && colour != Comm.UNDEFINED) {
      throw call.error("the colour is " + colour + " (MPI_ERR_ARG). Give 0 or more");
    }
    int ranks = call.rank() == 0 ? call.size() : 0;
    int[] requests = new int[REQUEST_INTS * ranks];
    int[] places = new int[PLACE_INTS * ranks];
    int[] place = new int[PLACE_INTS];
    Operands gathered =
        Operands.of(
            Buffer.of(new int[] {colour, key}), Parts.even(Buffer.of(requests), call.size(), 1), 0);
    call.withScratch(() -> BinomialGather.start(call, gathered));
    if (call.rank() == 0) {
      call.attachGroup(sort(call, requests, places));
    }
    Operands scattered =
        Operands.of(Buffer.of(place), Parts.even(Buffer.of(places), call.size(), 1), 0);
    call.withScratch(() -> BinomialScatter.start(call, scattered));
    return colour == Comm.UNDEFINED
        ? Optional.empty()
        : Optional.of(
            call.process().launch().table().slice(call.attachedGroup(), place[0], place[1]));
  }

  /**
   * Sorts the ranks by colour and key. It also fills in where each rank's group starts in the list,
   * and the group's size.
   */
  private static RankList sort(Invocation call, int[] requests, int[] places) {
    int[] order = IntStream.range(0, call.size()).toArray();
    IntArrays.stableSort(
        order,
        (a, b) ->
            Arrays.compare(
                requests,
                REQUEST_INTS * a,
                REQUEST_INTS * (a + 1),
                requests,
                REQUEST_INTS * b,
                REQUEST_INTS * (b + 1)));
    call.handleBlocks(order.length);
    for (int from = 0, to = 0; from < order.length; from = to) {
      while (to < order.length
          && requests[REQUEST_INTS * order[to]] == requests[REQUEST_INTS * order[from]]) {
        to++;
      }
      for (int at = from; at < to; at++) {
        places[PLACE_INTS * order[at]] = from;
        places[PLACE_INTS * order[at] + 1] = to - from;
      }
    }
    int[] ranks = Arrays.stream(order).map(call.members()::world).toArray();
    return new RankList(Ids.of(ranks), ranks);
  }
}
