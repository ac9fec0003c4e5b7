package org.fujizuka.bridge.calls;

import java.util.function.ToLongBiFunction;
import org.fujizuka.bridge.rank.Call;
import org.fujizuka.bridge.rank.CallTable;
import org.fujizuka.bridge.rank.RankFiles;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.storage.posix.Errno;

/** What the library asks in the place of the C library. */
final class SystemCalls {
  private static final long PICOS_PER_NANO = 1_000;

  private SystemCalls() {}

  static void addTo(CallTable all) {
    all.on("ask_attach", call -> call.rank.attach(call.posted.words()));
    all.on("ask_exit", call -> call.rank.measureMemory());
    all.on(
        "ask_paging",
        call ->
            call.rank.memoryMeter.start(
                call.integer("large_pages") != 0, call.word("scale"), call.word("settings")));
    all.on("ask_memory", call -> call.rank.memoryMeter.changed(call.word("halves")));
    all.returning(
        "ask_clock",
        call ->
            (call.rank.clock.readPs()
                    - (call.integer("since_start") == 0 ? 0 : call.rank.clock.startPs()))
                / PICOS_PER_NANO);
    all.on("ask_nap", call -> call.rank.clock.pass(call.word("nanos") * PICOS_PER_NANO));
    all.returning(
        "ask_sleep", call -> call.rank.sleep(call.word("nanos") * PICOS_PER_NANO) / PICOS_PER_NANO);
    all.on(
        "ask_timetable",
        call -> call.rank.memory.putText(call.word("path"), call.rank.timers().path()));
    all.returning(
        "ask_host_name",
        call -> {
          call.rank.memory.putText(call.word("name"), call.rank.services.nodeId());
          return call.rank.services.rank();
        });
    addFileCall(all, "ask_file", RankFiles::perform);
    addFileCall(all, "ask_move", RankFiles::readOrWrite);
    addFileCall(all, "ask_block", RankFiles::moveBlock);
  }

  /** A bad pointer gives {@code EFAULT}, as it does in a system call. */
  private static void addFileCall(
      CallTable all, String name, ToLongBiFunction<RankFiles, Call> body) {
    all.returning(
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
