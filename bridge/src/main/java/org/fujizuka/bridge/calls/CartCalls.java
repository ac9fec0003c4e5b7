package org.fujizuka.bridge.calls;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.fujizuka.bridge.abi.Abi;
import org.fujizuka.bridge.handles.MpiErrors;
import org.fujizuka.bridge.rank.Call;
import org.fujizuka.bridge.rank.CallTable;
import org.fujizuka.mpi.CartComm;
import org.fujizuka.mpi.Comm;

/** The calls on Cartesian topologies. */
final class CartCalls {
  private CartCalls() {}

  static void addTo(CallTable all) {
    all.on(
        "Dims_create",
        call ->
            call.put(
                "dims",
                CartComm.dims(call.integer("nnodes"), call.integers("dims", call.count("ndims")))));
    all.on(
        "Cart_create",
        call ->
            CommCalls.putNewComm(
                call,
                call.commObject("comm_old")
                    .comm
                    .createCart(
                        call.integers("dims", call.count("ndims")),
                        flags(call, "periods", call.count("ndims")),
                        call.integer("reorder") != 0)));
    all.on(
        "Cart_sub",
        call ->
            CommCalls.putNewComm(
                call, Optional.of(gridOf(call).sub(flags(call, "remain_dims", axes(call))))));
    all.on(
        "Cart_map",
        call -> {
          long cells =
              Arrays.stream(call.numbers("dims", call.count("ndims"))).reduce(1, (a, b) -> a * b);
          call.put("newrank", call.comm().rank() < cells ? call.comm().rank() : Comm.UNDEFINED);
        });
    all.on(
        "Topo_test",
        call ->
            call.put(
                "status", call.comm() instanceof CartComm ? Abi.value("CART") : Comm.UNDEFINED));
    all.on("Cartdim_get", call -> call.put("ndims", axes(call)));
    all.on(
        "Cart_get",
        call -> {
          CartComm grid = gridOf(call);
          boolean[] periods = grid.periods();
          putSome(call, "dims", grid.lengths());
          putSome(
              call,
              "periods",
              IntStream.range(0, periods.length).map(axis -> periods[axis] ? 1 : 0).toArray());
          putSome(call, "coords", grid.coords(grid.rank()));
        });
    all.on(
        "Cart_coords", call -> putSome(call, "coords", gridOf(call).coords(call.integer("rank"))));
    all.on(
        "Cart_rank",
        call -> call.put("rank", gridOf(call).rankAt(call.integers("coords", axes(call)))));
    all.on(
        "Cart_shift",
        call -> {
          CartComm.Shift shift =
              gridOf(call).shift(call.integer("direction"), call.integer("disp"));
          call.put("rank_source", shift.source());
          call.put("rank_dest", shift.destination());
        });
  }

  static CartComm gridOf(Call call) {
    if (call.comm() instanceof CartComm grid) {
      return grid;
    }
    throw MpiErrors.of("TOPOLOGY", "comm has no grid", "Make one with MPI_Cart_create");
  }

  private static int axes(Call call) {
    return gridOf(call).lengths().length;
  }

  private static boolean[] flags(Call call, String name, int count) {
    int[] numbers = call.integers(name, count);
    boolean[] flags = new boolean[count];
    for (int i = 0; i < count; i++) {
      flags[i] = numbers[i] != 0;
    }
    return flags;
  }

  /** Writes as many of the values as {@code maxdims} allows. */
  static void putSome(Call call, String name, int[] values) {
    call.put(name, Arrays.copyOf(values, Math.min(values.length, call.count("maxdims"))));
  }
}
