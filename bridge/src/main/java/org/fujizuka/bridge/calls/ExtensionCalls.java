package org.fujizuka.bridge.calls;

import java.util.Arrays;
import org.fujizuka.bridge.abi.Abi;
import org.fujizuka.config.Picos;
import org.fujizuka.mpi.Fujitsu;

/** Fujitsu's extensions, and Fujizuka's own calls. */
final class ExtensionCalls {
  private static final double MOST_HELD_BYTES = 0x1p50;

  private ExtensionCalls() {}

  static void addTo(Handlers all) {
    all.on("FJMPI_Topology_get_dimension", call -> call.put("size", of(call).dimension()));
    all.on(
        "FJMPI_Topology_get_shape",
        call -> {
          int[] lengths = Arrays.copyOf(of(call).shape(), 3);
          call.put("x", lengths[0]);
          call.put("y", lengths[1]);
          call.put("z", lengths[2]);
        });
    all.on(
        "FJMPI_Topology_get_coords",
        call ->
            CartCalls.putSome(
                call, "coords", of(call).coords(call.comm(), call.integer("rank"), view(call))));
    all.on(
        "FJMPI_Topology_get_ranks",
        call -> {
          int axes = of(call).coords(call.comm(), 0, view(call)).length;
          int[] ranks =
              Arrays.stream(of(call).ranks(call.comm(), view(call), call.integers("coords", axes)))
                  .limit(call.count("maxppn"))
                  .toArray();
          call.put("outppn", ranks.length);
          call.put("ranks", ranks);
        });
    all.on(
        "FJMPI_Prequest_send_init",
        call ->
            call.start(
                of(call)
                    .prequestSendInit(
                        call.comm(),
                        call.buffer("buf"),
                        call.integer("dest"),
                        call.integer("tag"))));
    all.on(
        "FJMPI_Prequest_recv_init",
        call ->
            call.start(
                of(call)
                    .prequestRecvInit(
                        call.comm(),
                        call.buffer("buf"),
                        call.integer("source"),
                        call.integer("tag"))));
    all.on("FJMPI_Progress_start", call -> of(call).progressStart());
    all.on("FJMPI_Progress_stop", call -> of(call).progressStop());
    all.on("FJMPI_Collection_start", call -> of(call).collectionStart());
    all.on("FJMPI_Collection_stop", call -> of(call).collectionStop());
    all.on("FJMPI_Collection_clear", call -> of(call).collectionClear());
    all.on(
        "FJMPI_Collection_print",
        call -> {
          call.rank.drain();
          of(call).collectionPrint(call.text("name"));
        });
    all.on("fujizuka_compute", call -> call.rank.pause(Picos.ofSeconds(amount(call, "seconds"))));
    all.on(
        "fujizuka_compute_work",
        call -> call.mpi().compute(amount(call, "flops"), amount(call, "bytes")));
    all.on(
        "fujizuka_hold_memory",
        call ->
            call.rank.footprint.declare((long) Math.min(MOST_HELD_BYTES, amount(call, "bytes"))));
    all.giving("fujizuka_cold_sends", call -> call.mpi().coldSends());
  }

  private static Fujitsu of(Call call) {
    return call.mpi().fujitsu();
  }

  private static double amount(Call call, String name) {
    if (!(call.real(name) >= 0)) {
      throw Errors.of(
          "ARG", name + " is " + call.real(name), "Give 0 or more, in double precision");
    }
    return call.real(name);
  }

  private static Fujitsu.View view(Call call) {
    return Arrays.stream(Fujitsu.View.values())
        .filter(view -> Abi.value("FJMPI_" + view) == call.integer("view"))
        .findFirst()
        .orElseThrow(
            () ->
                Errors.of(
                    "ARG",
                    "view is " + call.integer("view"),
                    "Give FJMPI_LOGICAL, FJMPI_TOFU_SYS or FJMPI_TOFU_REL"));
  }
}
