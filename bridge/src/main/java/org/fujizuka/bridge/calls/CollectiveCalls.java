package org.fujizuka.bridge.calls;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.fujizuka.bridge.handles.MpiErrors;
import org.fujizuka.bridge.handles.TypeObject;
import org.fujizuka.bridge.rank.Call;
import org.fujizuka.bridge.rank.CallTable;
import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.InterComm;
import org.fujizuka.mpi.NeighborComm;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.internal.library.CollectiveViews;

/**
 * The blocking, non-blocking and persistent collectives. An argument that MPI ignores on a rank is
 * not read there.
 */
final class CollectiveCalls {
  private static final Buffer UNUSED = Buffer.ofSize(0);

  private final Call call;
  private final Comm comm;
  private final CallBuffers buffers;

  /**
   * The communicator that makes the call's request. For a persistent call it is a view that starts
   * nothing yet.
   */
  private final Comm requests;

  private CollectiveCalls(Call call) {
    this.call = call;
    comm = call.comm();
    buffers = new CallBuffers(call);
    if (call.has("info")) {
      call.hints(call.word("info"));
      requests = CollectiveViews.persistent(comm, call.function.name());
    } else {
      requests = comm;
    }
  }

  static void addTo(CallTable all) {
    add(all, "Barrier", each -> each.run(each.comm::barrier, each.requests::ibarrier));
    add(all, "Bcast", CollectiveCalls::bcast);
    add(all, "Reduce", CollectiveCalls::reduce);
    add(
        all,
        "Allreduce",
        each -> each.reduceOnAll(each.comm::allreduce, each.requests::iallreduce));
    add(all, "Scan", each -> each.reduceOnAll(each.comm::scan, each.requests::iscan));
    add(all, "Exscan", each -> each.reduceOnAll(each.comm::exscan, each.requests::iexscan));
    add(all, "Reduce_scatter", CollectiveCalls::reduceScatter);
    add(all, "Reduce_scatter_block", CollectiveCalls::reduceScatterBlock);
    add(all, "Gather", CollectiveCalls::gather);
    add(all, "Gatherv", CollectiveCalls::gatherv);
    add(all, "Scatter", CollectiveCalls::scatter);
    add(all, "Scatterv", CollectiveCalls::scatterv);
    add(
        all,
        "Allgather",
        each ->
            each.run(
                each.comm::allgather,
                each.requests::iallgather,
                each.buffer("sendbuf"),
                each.whole("recv", each.peers())));
    add(
        all,
        "Allgatherv",
        each ->
            each.run(
                each.comm::allgatherv,
                each.requests::iallgatherv,
                each.buffer("sendbuf"),
                each.blocks("recv", each.peers())));
    add(
        all,
        "Alltoall",
        each ->
            each.run(
                each.comm::alltoall,
                each.requests::ialltoall,
                each.whole("send", each.peers()),
                each.whole("recv", each.peers())));
    add(
        all,
        "Alltoallv",
        each ->
            each.run(
                each.comm::alltoallv,
                each.requests::ialltoallv,
                each.blocks("send", each.peers()),
                each.blocks("recv", each.peers())));
    add(
        all,
        "Alltoallw",
        each ->
            each.run(
                each.comm::alltoallw,
                each.requests::ialltoallw,
                each.blocks("send", each.peers()),
                each.blocks("recv", each.peers())));
    Stream.of("", "v")
        .forEach(form -> add(all, "Neighbor_allgather" + form, CollectiveCalls::neighborAllgather));
    Stream.of("", "v", "w")
        .forEach(form -> add(all, "Neighbor_alltoall" + form, CollectiveCalls::neighborAlltoall));
  }

  private static void add(CallTable all, String name, Consumer<CollectiveCalls> body) {
    all.on(
        name + " I" + name.toLowerCase(Locale.ROOT) + " MPIX_" + name + "_init",
        call -> body.accept(new CollectiveCalls(call)));
  }

  private void run(Runnable blocking, Supplier<Request> immediate) {
    if (call.has("request")) {
      call.pointer("request", 1);
      call.start(buffers.heldBy(immediate.get()));
    } else {
      blocking.run();
    }
  }

  private <S, R> void run(
      BiConsumer<S, R> blocking, BiFunction<S, R, Request> immediate, S send, R receive) {
    run(() -> blocking.accept(send, receive), () -> immediate.apply(send, receive));
  }

  private int peers() {
    return comm instanceof InterComm inter ? inter.remoteSize() : comm.size();
  }

  private int root() {
    return call.integer("root");
  }

  private boolean isRoot() {
    return root() == (comm instanceof InterComm ? Comm.ROOT : comm.rank());
  }

  /**
   * Returns the buffer that a rank sends to the root or receives from it. In an inter-communicator,
   * the root's group has none.
   */
  private Buffer own(String name) {
    return comm instanceof InterComm && root() < 0 ? UNUSED : buffer(name);
  }

  private Buffer buffer(String name) {
    return used(name, call.word(name), () -> call.buffer(name));
  }

  /**
   * Leaves out what MPI may ignore: the blocks of neighbours, and the first result of an exclusive
   * scan.
   */
  private Buffer used(String name, long address, Supplier<Buffer> maker) {
    boolean writes = name.equals("recvbuf") || (name.equals("buffer") && !isRoot());
    boolean ignored =
        call.function.name().contains("eighbor")
            || (writes && comm.rank() == 0 && call.function.name().contains("xscan"));
    call.skipsChecks = ignored;
    Buffer buffer = maker.get();
    call.skipsChecks = false;
    return ignored ? buffer : buffers.add(name, address, buffer, writes);
  }

  private Buffer at(String name, long address, long count, Datatype type) {
    return used(name, address, () -> call.at(address, count, type));
  }

  /** Returns a buffer with an equal block for each rank. {@code side} is "send" or "recv". */
  private Buffer whole(String side, int ranks) {
    return call.isInPlace(side + "buf")
        ? Buffer.IN_PLACE
        : at(
            side + "buf",
            call.word(side + "buf"),
            (long) ranks * call.count(side + "count"),
            call.type(side + "type").committed());
  }

  private Blocks blocks(String side, int ranks) {
    long start = call.word(side + "buf");
    if (call.isInPlace(side + "buf")) {
      return Blocks.IN_PLACE;
    } else if (!call.has(side + "counts")) {
      return ranks == 0 ? Blocks.of() : Blocks.even(whole(side, ranks), ranks);
    }
    int[] counts = call.integers(side + "counts", ranks);
    long[] offsets = call.numbers(call.has("displs") ? "displs" : side.charAt(0) + "displs", ranks);
    long[] types = call.has(side + "types") ? call.numbers(side + "types", ranks) : null;
    Buffer[] blocks = new Buffer[ranks];
    for (int i = 0; i < ranks; i++) {
      if (counts[i] < 0) {
        throw MpiErrors.of("COUNT", side + "counts has " + counts[i], "Give 0 or more");
      }
      long handle = types == null ? call.word(side + "type") : types[i];
      Datatype type =
          counts[i] == 0 && types != null
              ? Datatype.BYTE
              : call.rank.handles.get(TypeObject.class, handle, side + "type").committed();
      blocks[i] =
          at(
              side + "buf",
              start + offsets[i] * (types == null ? type.extent() : 1),
              counts[i],
              type);
    }
    return Blocks.of(blocks);
  }

  private void bcast() {
    Buffer buffer =
        comm instanceof InterComm && root() == Comm.PROC_NULL ? UNUSED : buffer("buffer");
    run(() -> comm.bcast(buffer, root()), () -> requests.ibcast(buffer, root()));
  }

  private Buffer vector(String name, long count) {
    return at(name, call.word(name), count, OpCalls.elementsOf(call, "datatype"));
  }

  private void reduce() {
    Buffer send =
        comm instanceof InterComm && root() < 0 ? UNUSED : vector("sendbuf", call.count("count"));
    Buffer receive = isRoot() ? vector("recvbuf", call.count("count")) : null;
    Op op = OpCalls.of(call);
    run(
        () -> comm.reduce(send, receive, op, root()),
        () -> requests.ireduce(send, receive, op, root()));
  }

  @FunctionalInterface
  private interface Reduction {
    void run(Buffer send, Buffer receive, Op op);
  }

  @FunctionalInterface
  private interface ImmediateReduction {
    Request start(Buffer send, Buffer receive, Op op);
  }

  private void reduceOnAll(Reduction blocking, ImmediateReduction immediate) {
    reduceInto(blocking, immediate, call.count("count"), call.count("count"));
  }

  private void reduceInto(
      Reduction blocking, ImmediateReduction immediate, long sent, long received) {
    Buffer send = vector("sendbuf", sent);
    Buffer receive = vector("recvbuf", call.isInPlace("sendbuf") ? sent : received);
    Op op = OpCalls.of(call);
    run(() -> blocking.run(send, receive, op), () -> immediate.start(send, receive, op));
  }

  private void reduceScatter() {
    int[] counts = call.integers("recvcounts", comm.size());
    reduceInto(
        (send, receive, op) -> comm.reduceScatter(send, receive, counts, op),
        (send, receive, op) -> requests.ireduceScatter(send, receive, counts, op),
        Arrays.stream(counts).asLongStream().sum(),
        counts[comm.rank()]);
  }

  private void reduceScatterBlock() {
    reduceInto(
        comm::reduceScatterBlock,
        requests::ireduceScatterBlock,
        (long) comm.size() * call.count("recvcount"),
        call.count("recvcount"));
  }

  private void gather() {
    Buffer receive = isRoot() ? whole("recv", peers()) : null;
    run(
        () -> comm.gather(own("sendbuf"), receive, root()),
        () -> requests.igather(own("sendbuf"), receive, root()));
  }

  private void gatherv() {
    Blocks receive = isRoot() ? blocks("recv", peers()) : null;
    run(
        () -> comm.gatherv(own("sendbuf"), receive, root()),
        () -> requests.igatherv(own("sendbuf"), receive, root()));
  }

  private void scatter() {
    Buffer send = isRoot() ? whole("send", peers()) : null;
    run(
        () -> comm.scatter(send, own("recvbuf"), root()),
        () -> requests.iscatter(send, own("recvbuf"), root()));
  }

  private void scatterv() {
    Blocks send = isRoot() ? blocks("send", peers()) : null;
    run(
        () -> comm.scatterv(send, own("recvbuf"), root()),
        () -> requests.iscatterv(send, own("recvbuf"), root()));
  }

  private void neighborAllgather() {
    NeighborComm topology = GraphCalls.neighborhood(call);
    run(
        topology::neighborAllgather,
        ((NeighborComm) requests)::ineighborAllgather,
        call.buffer("sendbuf"),
        blocks("recv", topology.sources().length));
  }

  private void neighborAlltoall() {
    NeighborComm topology = GraphCalls.neighborhood(call);
    run(
        topology::neighborAlltoall,
        ((NeighborComm) requests)::ineighborAlltoall,
        blocks("send", topology.destinations().length),
        blocks("recv", topology.sources().length));
  }
}
