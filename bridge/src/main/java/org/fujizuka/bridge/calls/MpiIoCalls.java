package org.fujizuka.bridge.calls;

import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.fujizuka.bridge.abi.Abi;
import org.fujizuka.bridge.handles.ErrorHandler;
import org.fujizuka.bridge.handles.FileObject;
import org.fujizuka.bridge.handles.MpiErrors;
import org.fujizuka.bridge.handles.TypeObject;
import org.fujizuka.bridge.rank.Call;
import org.fujizuka.bridge.rank.CallTable;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.FileMode;
import org.fujizuka.mpi.MpiFile;

/** The calls of MPI-IO. */
final class MpiIoCalls {
  private MpiIoCalls() {}

  /** Returns the file's name without the prefix that names its file system. */
  private static String pathOf(Call call) {
    return call.text("filename").replaceFirst("^(ufs|nfs|lustre|fefs):", "");
  }

  static void addTo(CallTable all) {
    all.on(
        "File_open",
        call -> {
          call.put("fh", 0);
          call.putNew("fh", open(call));
        });
    all.on("File_delete", call -> call.mpi().storage().delete(pathOf(call)));
    add(all, "File_close", MpiIoCalls::close);
    add(all, "File_set_view", MpiIoCalls::setView);
    add(
        all,
        "File_get_view",
        (it, call) -> {
          call.put("disp", it.displacement);
          call.put("etype", TypeCalls.handleOfCopy(call, it.element));
          call.put("filetype", TypeCalls.handleOfCopy(call, it.layout));
          call.putText("datarep", "native", Abi.value("MAX_DATAREP_STRING") - 1);
        });
    add(all, "File_read", (it, call) -> read(it, call, it.file::read));
    add(all, "File_read_all", (it, call) -> read(it, call, it.file::readAll));
    add(
        all,
        "File_read_at",
        (it, call) -> read(it, call, buffer -> it.file.readAt(call.word("offset"), buffer)));
    add(
        all,
        "File_read_at_all",
        (it, call) -> read(it, call, buffer -> it.file.readAtAll(call.word("offset"), buffer)));
    add(all, "File_write", (it, call) -> write(call, it.file::write));
    add(all, "File_write_all", (it, call) -> write(call, it.file::writeAll));
    add(
        all,
        "File_write_at",
        (it, call) -> write(call, buffer -> it.file.writeAt(call.word("offset"), buffer)));
    add(
        all,
        "File_write_at_all",
        (it, call) -> write(call, buffer -> it.file.writeAtAll(call.word("offset"), buffer)));
    add(all, "File_seek", MpiIoCalls::seek);
    add(all, "File_get_position", (it, call) -> call.put("offset", it.file.position()));
    add(all, "File_get_size", (it, call) -> call.put("size", it.file.size()));
    add(all, "File_set_size", (it, call) -> it.file.setSize(call.word("size")));
    add(
        all,
        "File_preallocate",
        (it, call) -> it.file.setSize(Math.max(it.file.size(), call.word("size"))));
    add(all, "File_sync", (it, _) -> it.file.sync());
    add(all, "File_get_amode", (it, call) -> call.put("amode", it.mode));
    add(all, "File_get_group", (it, call) -> GroupCalls.put(call, "group", it.group));
    add(
        all,
        "File_get_type_extent",
        (_, call) -> call.put("extent", call.type("datatype").map.extent()));
    // Every write is seen by all ranks once it has returned, in either mode.
    add(all, "File_set_atomicity", (it, call) -> it.atomic = call.integer("flag") != 0);
    add(all, "File_get_atomicity", (it, call) -> call.put("flag", it.atomic));
  }

  private static void add(CallTable all, String name, BiConsumer<FileObject, Call> body) {
    all.on(
        name,
        call -> {
          FileObject object = call.object(FileObject.class, "fh");
          call.errorOwner = object;
          body.accept(object, call);
        });
  }

  private static FileObject open(Call call) {
    String path = pathOf(call);
    int mode = call.integer("amode");
    Comm comm = call.comm();
    if (Stream.of("RDONLY", "WRONLY", "RDWR").filter(flag -> has(mode, flag)).count() != 1
        || (has(mode, "RDONLY") && (has(mode, "CREATE") || has(mode, "EXCL")))) {
      throw MpiErrors.of(
          "AMODE",
          "amode is " + mode,
          "Give one of MPI_MODE_RDONLY, _WRONLY and _RDWR, and create no file to read");
    }
    call.hints(call.word("info"));
    ErrorHandler handler = call.rank.errors.fileDefault;
    MpiFile file = has(mode, "RDONLY") ? comm.openFile(path) : comm.openFile(path, writeMode(mode));
    if (has(mode, "APPEND")) {
      file.seek(file.size());
    }
    TypeObject bytes = call.rank.handles.get(TypeObject.class, Abi.value("BYTE"), "etype");
    FileObject opened = new FileObject(file, path, mode, comm, bytes);
    opened.errorHandler = handler;
    return opened;
  }

  private static FileMode writeMode(int mode) {
    if (!has(mode, "CREATE")) {
      return FileMode.WRITE;
    }
    return has(mode, "EXCL") ? FileMode.CREATE_NEW : FileMode.CREATE;
  }

  private static boolean has(int mode, String flag) {
    return (mode & Abi.value("MODE_" + flag)) != 0;
  }

  private static void close(FileObject it, Call call) {
    it.file.close();
    if (has(it.mode, "DELETE_ON_CLOSE") && it.comm.rank() == 0) {
      call.mpi().storage().delete(it.path);
    }
    call.clear("fh");
  }

  private static void setView(FileObject it, Call call) {
    if (!call.text("datarep").matches("(?i)native|internal")) {
      throw call.rank.fatal(
          1,
          "called MPI_File_set_view",
          "the representation " + call.text("datarep") + " is not modelled. Use native");
    }
    call.hints(call.word("info"));
    it.file.setView(
        call.word("disp"), call.type("etype").committed(), call.type("filetype").committed());
    it.displacement = call.word("disp");
    it.element = call.type("etype");
    it.layout = call.type("filetype");
  }

  private static void read(FileObject it, Call call, ToLongFunction<Buffer> reader) {
    if (has(it.mode, "WRONLY")) {
      throw MpiErrors.of(
          "ACCESS", it.path + " is open for writing only", "Open it with MPI_MODE_RDWR");
    }
    report(call, reader.applyAsLong(call.buffer("buf")));
  }

  private static void write(Call call, Consumer<Buffer> writer) {
    Buffer buffer = call.buffer("buf");
    writer.accept(buffer);
    report(call, buffer.bytes());
  }

  private static void report(Call call, long bytes) {
    call.putStatus(call.word("status"), Comm.ANY_SOURCE, Comm.ANY_TAG, bytes, false);
  }

  private static void seek(FileObject it, Call call) {
    int whence = call.integer("whence");
    it.file.seek(
        call.word("offset")
            + (whence == Abi.value("SEEK_CUR")
                ? it.file.position()
                : whence == Abi.value("SEEK_END") ? it.end() : 0));
  }
}
