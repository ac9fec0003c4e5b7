package org.fujizuka.bridge.calls;

import java.nio.file.Path;
import java.util.function.ToLongBiFunction;
import java.util.function.ToLongFunction;
import org.fujizuka.bridge.posix.Descriptor;
import org.fujizuka.bridge.posix.Posix;
import org.fujizuka.protocol.Notice;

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
    all.on("ask_sleep", call -> call.rank.pause(call.word("nanos") * PICOS_PER_NANO));
    all.giving(
        "ask_host_name",
        call -> {
          call.rank.memory.putText(call.word("name"), call.rank.services.nodeId());
          return call.rank.services.rank();
        });
    all.on(
        "ask_warn",
        call -> {
          if (call.integer("runs_command") != 0) {
            call.rank.services.notice(
                Notice.Kind.HOST_COMMAND,
                "a command that it ran with "
                    + call.text("what")
                    + " took no virtual time, and saw this host's files, not the ranks' or their"
                    + " /local. Run it in the job script.");
          } else {
            call.rank.services.notice(
                Notice.Kind.FILE_FEATURE,
                call.text("what") + " is not modelled, and had no effect.");
          }
        });
    addFileCalls(all);
  }

  private static void addFileCalls(Handlers all) {
    onPath(
        all,
        "ask_open",
        (call, path) -> call.rank.posix.open(path, call.integer("wishes"), fd(call)));
    onPath(
        all,
        "ask_stat",
        (call, path) ->
            call.rank.posix.stat(
                path, call.text("path").isEmpty() ? call.integer("at") : -1, call.word("facts")));
    onPath(
        all,
        "ask_unlink",
        (call, path) -> call.rank.posix.unlink(path, call.integer("directory") != 0));
    onPath(all, "ask_mkdir", (call, path) -> call.rank.posix.makeDirectory(path));
    onFile(
        all,
        "ask_rename",
        call ->
            call.rank.posix.rename(
                pathOf(call), call.rank.posix.resolve(call.integer("to_at"), call.text("to"))));
    onFile(all, "ask_chdir", call -> call.rank.posix.changeDirectory(pathOf(call)));
    onFile(all, "ask_resolve", call -> call.rank.posix.tell(pathOf(call), call.word("resolved")));
    onFile(all, "ask_close", call -> call.rank.posix.close(fd(call)));
    onFile(
        all,
        "ask_dup",
        call -> {
          call.rank.drain();
          if (call.rank.posix.duplicate(fd(call), call.integer("copy"))) {
            call.rank.beCareful();
          }
          return 0;
        });
    onFile(all, "ask_wishes", call -> of(call).wishes());
    onFile(
        all,
        "ask_read",
        call -> of(call).read(call.word("buf"), call.word("bytes"), call.word("offset")));
    onFile(
        all,
        "ask_write",
        call -> of(call).write(call.word("buf"), call.word("bytes"), call.word("offset")));
    onFile(all, "ask_seek", call -> of(call).seek(call.word("offset"), call.integer("whence")));
    onFile(all, "ask_sync", call -> of(call).sync());
    onFile(all, "ask_truncate", call -> of(call).truncate(call.word("size")));
    onFile(
        all,
        "ask_lock",
        call -> of(call).lock(call.integer("takes") != 0, call.integer("waits") != 0));
    onFile(all, "ask_entry", call -> of(call).entry(call.word("index"), call.word("name")));
  }

  private static int fd(Call call) {
    return call.integer("fd");
  }

  private static Descriptor of(Call call) {
    return call.rank.posix.descriptor(fd(call));
  }

  private static Path pathOf(Call call) {
    return call.rank.posix.resolve(call.integer("at"), call.text("path"));
  }

  private static void onFile(Handlers all, String name, ToLongFunction<Call> body) {
    all.giving(name, call -> call.rank.posix.attempt(() -> body.applyAsLong(call)));
  }

  private static void onPath(Handlers all, String name, ToLongBiFunction<Call, Path> body) {
    onFile(
        all,
        name,
        call -> {
          Path path = pathOf(call);
          return call.rank.posix.paths.isModelled(path)
              ? body.applyAsLong(call, path)
              : Posix.ON_HOST;
        });
  }
}
