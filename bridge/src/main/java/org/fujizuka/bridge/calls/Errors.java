package org.fujizuka.bridge.calls;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fujizuka.bridge.abi.Abi;
import org.fujizuka.bridge.abi.Constant;
import org.fujizuka.bridge.abi.Prototype;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.StorageException;
import org.jspecify.annotations.Nullable;

/** A rank's error classes and codes, and what becomes of a call that fails. */
final class Errors {
  private static final Pattern CLASS = Pattern.compile("\\((?:MPI_)?((?:FJMPI_)?ERR_\\w+)\\)");
  private static final Map<String, String> OF_FILES =
      Map.of(
          "ENOENT",
          "NO_SUCH_FILE",
          "EEXIST",
          "FILE_EXISTS",
          "ENOSPC",
          "NO_SPACE",
          "EACCES",
          "ACCESS",
          "EBADF",
          "READ_ONLY",
          "EBUSY",
          "FILE_IN_USE",
          "EISDIR",
          "BAD_FILE",
          "ENOTDIR",
          "BAD_FILE",
          "EINVAL",
          "ARG");
  private static final int LAST_PREDEFINED = Abi.value("ERR_LASTCODE");

  private final NativeRank rank;

  /** The class of each code that the program has added. */
  private final IntArrayList added = new IntArrayList(0);

  private final Map<Integer, String> texts = new HashMap<>(0);

  /** That of {@code MPI_FILE_NULL}, which files inherit. */
  ErrorHandler ofFiles = ErrorHandler.RETURN;

  Errors(NativeRank rank) {
    this.rank = rank;
  }

  /** The class is named without {@code MPI_ERR_}. */
  static MpiException of(String errorClass, String what, String remedy) {
    return new MpiException(what + " (MPI_ERR_" + errorClass + "). " + remedy);
  }

  static int codeOf(RuntimeException mistake) {
    if (mistake instanceof StorageException ofFile) {
      return Abi.value("ERR_" + OF_FILES.getOrDefault(ofFile.error(), "IO"));
    }
    Matcher named = CLASS.matcher(String.valueOf(mistake.getMessage()));
    return Abi.value(named.find() ? named.group(1) : "ERR_OTHER");
  }

  /** Hands a failure to the handler in charge, and returns its code. */
  int raise(Call call, RuntimeException mistake) {
    Attributed owner = ownerOf(call);
    ErrorHandler handler =
        owner != null
            ? owner.errorHandler
            : call.function.name().startsWith("MPI_File_") ? ofFiles : ErrorHandler.FATAL;
    String message = String.valueOf(mistake.getMessage()).replaceFirst("\\.$", "");
    int code = codeOf(mistake);
    // A call that the process has not waited for cannot return its error.
    if (handler.equals(ErrorHandler.FATAL)
        || !call.function.result().equals("int")
        || (call.function.is("deferred") && !rank.isCareful())) {
      throw rank.fatal(
          code,
          "failed",
          (message.matches("(?s)(FJ)?MPIX?_\\w+.*") ? "" : call.function.name() + ": ") + message);
    }
    tell(handler, owner == null ? 0 : owner.handle, code);
    return code;
  }

  private @Nullable Attributed ownerOf(Call call) {
    if (call.blamed != null) {
      return call.blamed;
    }
    boolean ofFile = call.function.name().startsWith("MPI_File_");
    for (Prototype.Parameter each : call.function.parameters()) {
      if (!each.isPointer() && each.type().matches(ofFile ? "MPI_File" : "MPI_Comm|MPI_Win")) {
        Attributed owner = rank.handles.find(Attributed.class, call.word(each.name()));
        if (owner != null && !(owner instanceof TypeObject)) {
          return owner;
        }
      }
    }
    return ofFile || !rank.isInMpi()
        ? null
        : rank.handles.find(CommObject.class, Abi.value("COMM_WORLD"));
  }

  private void tell(ErrorHandler handler, int handle, int code) {
    if (!handler.isPredefined()) {
      long cells = rank.allocate(2L * Long.BYTES);
      rank.memory.putNumbers(cells, Long.BYTES, handle, code);
      rank.upcall(handler.function(), cells, cells + Long.BYTES, 0);
      rank.release(cells);
    }
  }

  int lastCode() {
    return LAST_PREDEFINED + added.size();
  }

  private int classOf(int code) {
    if (code < 0 || code > lastCode()) {
      throw of("ARG", code + " is no error code", "Pass what a call returned");
    }
    if (code == Abi.value("FJMPI_ERR_SPAWN_NO_AVAILABLE_NODES")) {
      return Abi.value("ERR_SPAWN");
    }
    return code <= LAST_PREDEFINED ? code : added.getInt(code - LAST_PREDEFINED - 1);
  }

  private String textOf(int code) {
    return classOf(code) > LAST_PREDEFINED || code > LAST_PREDEFINED
        ? texts.getOrDefault(code, "")
        : Abi.CONSTANTS.stream()
            .filter(
                each ->
                    each.value() == code && each.name().matches("MPI_SUCCESS|(FJ)?MPI_(T_)?ERR_.*"))
            .map(Constant::name)
            .findFirst()
            .orElse("MPI_ERR_UNKNOWN");
  }

  private int add(int errorClass) {
    added.add(errorClass);
    return lastCode();
  }

  static void addTo(Handlers all) {
    all.on(
        "Error_class",
        call -> call.put("errorclass", call.rank.errors.classOf(call.integer("errorcode"))));
    all.on(
        "Error_string",
        call ->
            call.putText(
                "string",
                call.rank.errors.textOf(call.integer("errorcode")),
                Abi.value("MAX_ERROR_STRING") - 1));
    all.on(
        "Add_error_class",
        call -> call.put("errorclass", call.rank.errors.add(call.rank.errors.lastCode() + 1)));
    all.on(
        "Add_error_code",
        call -> call.put("errorcode", call.rank.errors.add(call.integer("errorclass"))));
    all.on(
        "Add_error_string",
        call -> call.rank.errors.texts.put(call.integer("errorcode"), call.text("string")));
    all.on(
        "Comm_create_errhandler Win_create_errhandler File_create_errhandler Errhandler_create",
        call -> {
          int handle = call.rank.handles.reserve();
          call.rank.handles.put(handle, new ErrorHandler(handle, call.word("errhandler_fn")));
          call.put("errhandler", handle);
        });
    // Its number stays good, since an object that still has it hands that out.
    all.on(
        "Errhandler_free",
        call -> {
          call.object(ErrorHandler.class, "errhandler");
          call.put("errhandler", 0);
        });
    all.on(
        "Comm_set_errhandler Win_set_errhandler File_set_errhandler Errhandler_set", Errors::set);
    all.on(
        "Comm_get_errhandler Win_get_errhandler File_get_errhandler Errhandler_get",
        call -> call.put("errhandler", handlerOf(call).handle()));
    all.on(
        "Comm_call_errhandler Win_call_errhandler File_call_errhandler",
        call -> {
          int code = call.integer("errorcode");
          if (handlerOf(call).equals(ErrorHandler.FATAL)) {
            throw call.rank.fatal(
                1, "called " + call.function.name(), "error " + code + " is fatal");
          }
          call.rank.errors.tell(handlerOf(call), (int) call.posted.words()[0], code);
        });
  }

  /** Null for {@code MPI_FILE_NULL}. */
  private static @Nullable Attributed subjectOf(Call call) {
    return call.function.name().startsWith("MPI_File_") && call.posted.words()[0] == 0
        ? null
        : AttributeCalls.subjectOf(call);
  }

  private static ErrorHandler handlerOf(Call call) {
    Attributed subject = subjectOf(call);
    return subject == null ? call.rank.errors.ofFiles : subject.errorHandler;
  }

  private static void set(Call call) {
    ErrorHandler handler = call.object(ErrorHandler.class, "errhandler");
    Attributed subject = subjectOf(call);
    if (subject == null) {
      call.rank.errors.ofFiles = handler;
    } else {
      subject.errorHandler = handler;
    }
    if (subject instanceof CommObject && !handler.equals(ErrorHandler.FATAL)) {
      call.rank.beCareful();
    }
  }
}
