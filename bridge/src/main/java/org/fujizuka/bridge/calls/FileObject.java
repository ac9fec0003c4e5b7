package org.fujizuka.bridge.calls;

import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.fujizuka.bridge.abi.Abi;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.FileMode;
import org.fujizuka.mpi.Group;
import org.fujizuka.mpi.MpiFile;

/** What an {@code MPI_File} stands for, and the calls of MPI-IO. */
final class FileObject extends Attributed {
  private final MpiFile file;
  private final String path;
  private final int mode;
  private final Comm comm;
  private final Group group;
  private long displacement;
  private TypeObject element;
  private TypeObject layout;
  private boolean atomic;

  private FileObject(Call call) {
    path = pathOf(call);
    mode = call.integer("amode");
    comm = call.comm();
    group = comm.group();
    errorHandler = call.rank.errors.ofFiles;
    element = call.rank.handles.get(TypeObject.class, Abi.value("BYTE"), "etype");
    layout = element;
    if (Stream.of("RDONLY", "WRONLY", "RDWR").filter(this::has).count() != 1
        || (has("RDONLY") && (has("CREATE") || has("EXCL")))) {
      throw Errors.of(
          "AMODE",
          "amode is " + mode,
          "Give one of MPI_MODE_RDONLY, _WRONLY and _RDWR, and create no file to read");
    }
    call.hints(call.word("info"));
    file =
        has("RDONLY")
            ? comm.openFile(path)
            : comm.openFile(
                path,
                !has("CREATE")
                    ? FileMode.WRITE
                    : has("EXCL") ? FileMode.CREATE_NEW : FileMode.CREATE);
    if (has("APPEND")) {
      file.seek(file.size());
    }
  }

  private boolean has(String flag) {
    return (mode & Abi.value("MODE_" + flag)) != 0;
  }

  /** A name may start with its file system. */
  private static String pathOf(Call call) {
    return call.text("filename").replaceFirst("^(ufs|nfs|lustre|fefs):", "");
  }

  static void addTo(Handlers all) {
    all.on(
        "File_open",
        call -> {
          call.put("fh", 0);
          call.putNew("fh", new FileObject(call));
        });
    all.on("File_delete", call -> call.mpi().storage().delete(pathOf(call)));
    add(all, "File_close", FileObject::close);
    add(all, "File_set_view", FileObject::setView);
    add(
        all,
        "File_get_view",
        (it, call) -> {
          call.put("disp", it.displacement);
          call.put("etype", TypeCalls.handleOfCopy(call, it.element));
          call.put("filetype", TypeCalls.handleOfCopy(call, it.layout));
          call.putText("datarep", "native", Abi.value("MAX_DATAREP_STRING") - 1);
        });
    add(all, "File_read", (it, call) -> it.read(call, it.file::read));
    add(all, "File_read_all", (it, call) -> it.read(call, it.file::readAll));
    add(
        all,
        "File_read_at",
        (it, call) -> it.read(call, buffer -> it.file.readAt(call.word("offset"), buffer)));
    add(
        all,
        "File_read_at_all",
        (it, call) -> it.read(call, buffer -> it.file.readAtAll(call.word("offset"), buffer)));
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
    add(all, "File_seek", FileObject::seek);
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

  private static void add(Handlers all, String name, BiConsumer<FileObject, Call> body) {
    all.on(
        name,
        call -> {
          FileObject object = call.object(FileObject.class, "fh");
          call.blamed = object;
          body.accept(object, call);
        });
  }

  private void close(Call call) {
    file.close();
    if (has("DELETE_ON_CLOSE") && comm.rank() == 0) {
      call.mpi().storage().delete(path);
    }
    call.clear("fh");
  }

  private void setView(Call call) {
    if (!call.text("datarep").matches("(?i)native|internal")) {
      throw call.rank.fatal(
          1,
          "called MPI_File_set_view",
          "the representation " + call.text("datarep") + " is not modelled. Use native");
    }
    call.hints(call.word("info"));
    file.setView(
        call.word("disp"), call.type("etype").committed(), call.type("filetype").committed());
    displacement = call.word("disp");
    element = call.type("etype");
    layout = call.type("filetype");
  }

  private void read(Call call, ToLongFunction<Buffer> reader) {
    if (has("WRONLY")) {
      throw Errors.of("ACCESS", path + " is open for writing only", "Open it with MPI_MODE_RDWR");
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

  private void seek(Call call) {
    int whence = call.integer("whence");
    file.seek(
        call.word("offset")
            + (whence == Abi.value("SEEK_CUR")
                ? file.position()
                : whence == Abi.value("SEEK_END") ? end() : 0));
  }

  /** The elements of the view that the file has. */
  private long end() {
    long bytes = Math.max(0, file.size() - displacement);
    long extent = Math.max(1, layout.map.extent());
    long[] seen = {bytes / extent * layout.map.size()};
    layout.map.forEachRun(
        0, 1, (offset, length) -> seen[0] += Math.clamp(bytes % extent - offset, 0, length));
    return seen[0] / element.map.size();
  }
}
