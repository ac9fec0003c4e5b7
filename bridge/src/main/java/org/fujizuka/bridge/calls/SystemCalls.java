package org.fujizuka.bridge.calls;

import java.util.function.ToLongBiFunction;
import org.fujizuka.actors.posix.Errno;
import org.fujizuka.mpi.MpiException;

/** What the library asks in the place of the C library. */
final class SystemCalls {
  private static final long PICOS_PER_NANO = 1_000;

  private SystemCalls() {}

  static void addTo(Handlers all) {
    all.on("ask_attach", call -> call.rank.attach(call.posted.words()));
    all.on("ask_exit", call -> call.rank.weigh());
    all.on(
        "ask_paging",
        call ->
            call.rank.footprint.start(
                call.integer("large_pages") != 0, call.word("scale"), call.word("settings")));
    all.on("ask_memory", call -> call.rank.footprint.changed(call.word("halves")));
    all.giving(
        "ask_clock",
        call ->
            (call.rank.clock.readPs()
                    - (call.integer("since_start") == 0 ? 0 : call.rank.clock.startPs()))
                / PICOS_PER_NANO);
    all.on("ask_nap", call -> call.rank.clock.pass(call.word("nanos") * PICOS_PER_NANO));
    all.giving(
        "ask_sleep", call -> call.rank.sleep(call.word("nanos") * PICOS_PER_NANO) / PICOS_PER_NANO);
    all.on(
        "ask_timetable",
        call -> call.rank.memory.putText(call.word("path"), call.rank.timers().path()));
    all.giving(
        "ask_host_name",
        call -> {
          call.rank.memory.putText(call.word("name"), call.rank.services.nodeId());
          return call.rank.services.rank();
        });
    addFileCall(all, "ask_file", FileCalls::carryOut);
    addFileCall(all, "ask_move", FileCalls::move);
    addFileCall(all, "ask_block", FileCalls::moveBlock);
  }

  /** A bad pointer gives {@code EFAULT}, as it does in a system call. */
  private static void addFileCall(
      Handlers all, String name, ToLongBiFunction<FileCalls, Call> body) {
    all.giving(
        name,
        call -> {
          try {
            return body.applyAsLong(call.rank.files, call);
          } catch (MpiException outsideMemory) {
            return -Errno.EFAULT.number;
          }
        });
  }
}
