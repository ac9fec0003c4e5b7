package org.fujizuka.bridge.calls;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.fujizuka.bridge.abi.Abi;
import org.fujizuka.bridge.handles.CommObject;
import org.fujizuka.bridge.handles.FileObject;
import org.fujizuka.bridge.handles.Keyval;
import org.fujizuka.bridge.handles.MpiErrors;
import org.fujizuka.bridge.handles.MpiObject;
import org.fujizuka.bridge.handles.WindowObject;
import org.fujizuka.bridge.rank.Call;
import org.fujizuka.bridge.rank.CallTable;
import org.fujizuka.bridge.rank.NativeRank;
import org.fujizuka.mpi.Comm;
import org.jspecify.annotations.Nullable;

/** The names and attributes of communicators, datatypes and windows. */
final class AttributeCalls {
  private static final int CELLS = 7;

  private AttributeCalls() {}

  static void addTo(CallTable all) {
    all.on(
        "Comm_create_keyval Type_create_keyval Win_create_keyval Keyval_create",
        AttributeCalls::createKey);
    all.on(
        "Comm_free_keyval Type_free_keyval Win_free_keyval Keyval_free",
        call -> {
          String name = nameOf(call, 0);
          call.object(Keyval.class, name);
          // The key stays registered, since attributes may still use it.
          call.put(name, Abi.value("KEYVAL_INVALID"));
        });
    all.on(
        "Comm_set_attr Type_set_attr Win_set_attr Attr_put",
        call -> {
          long value =
              call.raw.isFortran() ? call.value("attribute_val") : call.word("attribute_val");
          delete(call.rank, subjectOf(call), keyOf(call));
          subjectOf(call).attributes.put(keyOf(call), value);
        });
    all.on("Comm_get_attr Type_get_attr Win_get_attr Attr_get", AttributeCalls::get);
    all.on(
        "Comm_delete_attr Type_delete_attr Win_delete_attr Attr_delete",
        call -> delete(call.rank, subjectOf(call), keyOf(call)));
    int longest = Abi.value("MAX_OBJECT_NAME") - 1;
    all.on(
        "Comm_set_name Type_set_name Win_set_name",
        call -> subjectOf(call).name = call.text(nameOf(call, 1)));
    all.on(
        "Comm_get_name Type_get_name Win_get_name",
        call -> call.putText(nameOf(call, 1), subjectOf(call).name, longest));
  }

  private static String nameOf(Call call, int place) {
    return call.function.parameters().get(place).name();
  }

  /** Returns the object that is the call's first argument. */
  static MpiObject subjectOf(Call call) {
    String name = nameOf(call, 0);
    return switch (call.function.parameters().getFirst().type()) {
      case "MPI_Comm" -> call.commObject(name);
      case "MPI_Datatype" -> call.type(name);
      case "MPI_Win" -> call.object(WindowObject.class, name);
      default -> call.object(FileObject.class, name);
    };
  }

  private static Keyval keyOf(Call call) {
    return call.object(Keyval.class, nameOf(call, 1));
  }

  private static void createKey(Call call) {
    boolean fortran = call.raw.isFortran();
    long state = fortran ? call.value("extra_state") : call.word("extra_state");
    int number = call.rank.handles.reserve();
    call.rank.handles.put(
        number,
        new Keyval(
            number,
            call.word(nameOf(call, 0)),
            call.word(nameOf(call, 1)),
            state,
            fortran ? call.width("extra_state") : 0));
    call.put(nameOf(call, 2), number);
  }

  private static void get(Call call) {
    MpiObject subject = subjectOf(call);
    int key = call.integer(nameOf(call, 1));
    Long value =
        key >= 0 && key <= Abi.value("WIN_MODEL")
            ? predefined(call, subject, key)
            : subject.attributes.get(keyOf(call));
    call.put("flag", value != null);
    if (value != null) {
      call.put("attribute_val", value);
    }
  }

  /**
   * Returns a predefined attribute. C gets the address of the value, except for a window's base.
   */
  private static @Nullable Long predefined(Call call, MpiObject subject, int key) {
    Map<String, Long> values =
        switch (subject) {
          case WindowObject window -> window.predefinedAttributes();
          case CommObject _ ->
              Map.of(
                  "TAG_UB",
                  (long) Integer.MAX_VALUE,
                  "HOST",
                  (long) Comm.PROC_NULL,
                  "IO",
                  (long) Comm.ANY_SOURCE,
                  "WTIME_IS_GLOBAL",
                  1L,
                  "APPNUM",
                  (long) call.rank.services.application(),
                  "LASTUSEDCODE",
                  (long) call.rank.errors.lastCode());
          default -> Map.of();
        };
    Long value =
        values.entrySet().stream()
            .filter(each -> Abi.value(each.getKey()) == key)
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(null);
    if (value == null || call.raw.isFortran() || key == Abi.value("WIN_BASE")) {
      return value;
    }
    long cell =
        call.rank.state.attributeCells.computeIfAbsent(
            List.of(subject instanceof WindowObject ? subject.handle : 0, key),
            _ -> call.rank.allocate(Long.BYTES));
    call.rank.memory.putNumbers(cell, Long.BYTES, value);
    return cell;
  }

  static void copyAll(NativeRank rank, MpiObject from, MpiObject to) {
    for (Map.Entry<Keyval, Long> each : new LinkedHashMap<>(from.attributes).entrySet()) {
      Keyval key = each.getKey();
      long[] cells =
          callBack(
              rank,
              key,
              key.copy(),
              true,
              from.handle,
              key.number(),
              key.state(),
              each.getValue(),
              0,
              0);
      if ((int) cells[5] != 0) {
        to.attributes.put(key, key.fortranWidth() == Integer.BYTES ? (int) cells[4] : cells[4]);
      }
    }
  }

  /** Deletes an object's attributes, the newest first. */
  static void deleteAll(NativeRank rank, MpiObject subject) {
    List.copyOf(subject.attributes.keySet()).reversed().forEach(key -> delete(rank, subject, key));
  }

  private static void delete(NativeRank rank, MpiObject subject, Keyval key) {
    Long value = subject.attributes.get(key);
    if (value != null) {
      callBack(rank, key, key.delete(), false, subject.handle, key.number(), value, key.state());
      subject.attributes.remove(key);
    }
  }

  /**
   * Calls a copy or delete function, and returns its arguments as it has left them. Fortran takes
   * every argument by address, and one more for the error. C takes only the two results of a copy
   * by address.
   */
  private static long[] callBack(
      NativeRank rank, Keyval key, long function, boolean copies, long... values) {
    if (function == 0) {
      return new long[CELLS];
    }
    boolean fortran = key.fortranWidth() > 0;
    long cells = rank.allocate((long) CELLS * Long.BYTES);
    rank.memory.putNumbers(cells, Long.BYTES, Arrays.copyOf(values, CELLS));
    long result =
        rank.upcall(
            function,
            IntStream.rangeClosed(0, values.length)
                .mapToLong(
                    i ->
                        fortran || i == values.length || (copies && i >= 4)
                            ? cells + (long) i * Long.BYTES
                            : values[i])
                .toArray());
    long[] after = rank.memory.numbers(cells, CELLS, Long.BYTES);
    rank.release(cells);
    int error = (int) (fortran ? after[values.length] : result);
    if (error != 0) {
      throw MpiErrors.of(
          "OTHER", "an attribute's function returned " + error, "Let it return MPI_SUCCESS");
    }
    return after;
  }
}
