package org.fujizuka.bridge.calls;

import java.util.stream.Stream;
import org.fujizuka.bridge.abi.Abi;
import org.fujizuka.bridge.handles.Handles;
import org.fujizuka.bridge.handles.MpiErrors;
import org.fujizuka.bridge.handles.TypeObject;
import org.fujizuka.bridge.rank.Call;
import org.fujizuka.bridge.rank.CallTable;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.data.TypeMap;

/** The calls that ask about a datatype, and those that pack with one. */
final class TypeCalls {
  private TypeCalls() {}

  static void addTo(CallTable all) {
    all.on("Type_commit", call -> call.type("datatype").isCommitted = true);
    all.on(
        "Type_free",
        call -> {
          TypeObject type = call.type("datatype");
          if (Handles.isPredefined(type.handle)) {
            throw MpiErrors.of(
                "TYPE", type.name + " is predefined", "Free only the types that the program made");
          }
          AttributeCalls.deleteAll(call.rank, type);
          call.clear("datatype");
        });
    all.on(
        "Type_size",
        call ->
            call.put(
                "size", map(call).size() > Integer.MAX_VALUE ? Comm.UNDEFINED : map(call).size()));
    all.on("Type_size_x", call -> call.put("size", map(call).size()));
    all.on("Type_extent", call -> call.put("extent", map(call).extent()));
    all.on("Type_lb", call -> call.put("lb", map(call).lowerBound()));
    all.on("Type_ub", call -> call.put("ub", map(call).lowerBound() + map(call).extent()));
    all.on(
        "Type_get_extent Type_get_extent_x",
        call -> {
          call.put("lb", map(call).lowerBound());
          call.put("extent", map(call).extent());
        });
    all.on(
        "Type_get_true_extent Type_get_true_extent_x",
        call -> {
          call.put("true_lb", map(call).firstByte());
          call.put("true_extent", map(call).spanBytes(1) - map(call).firstByte());
        });
    all.on(
        "Type_get_envelope",
        call -> {
          TypeObject.Contents contents = call.type("datatype").contents;
          call.put("num_integers", contents.integers().length);
          call.put("num_addresses", contents.addresses().length);
          call.put("num_datatypes", contents.parts().size());
          call.put("combiner", contents.combiner());
        });
    all.on("Type_get_contents", TypeCalls::contents);
    all.on("Type_match_size", TypeCalls::matchSize);
    all.on("Pack_size", call -> call.put("size", call.count("incount") * map(call).size()));
    all.on(
        "Pack",
        call ->
            Packing.copy(
                call.buffer("inbuf"), packed(call, "outbuf", "outsize", call.buffer("inbuf"))));
    all.on(
        "Unpack",
        call ->
            Packing.copy(
                packed(call, "inbuf", "insize", call.buffer("outbuf")), call.buffer("outbuf")));
  }

  private static TypeMap map(Call call) {
    return call.type("datatype").map;
  }

  /**
   * Returns the next part of a packed buffer, of the data's size, and moves {@code position} past
   * it.
   */
  private static Buffer packed(Call call, String name, String size, Buffer data) {
    long position = call.value("position");
    if (position < 0 || position + data.bytes() > call.count(size)) {
      throw MpiErrors.of(
          "TRUNCATE",
          data.bytes()
              + " bytes from "
              + position
              + " on pass the "
              + size
              + " of "
              + call.count(size),
          "Ask MPI_Pack_size for the room");
    }
    call.put("position", position + data.bytes());
    return call.at(call.word(name) + position, data.bytes(), Datatype.BYTE);
  }

  private static void contents(Call call) {
    TypeObject.Contents contents = call.type("datatype").contents;
    if (contents.integers().length > call.integer("max_integers")
        || contents.addresses().length > call.integer("max_addresses")
        || contents.parts().size() > call.integer("max_datatypes")) {
      throw MpiErrors.of(
          "ARG", "an array is too short", "Ask MPI_Type_get_envelope for the lengths");
    }
    call.put("array_of_integers", contents.integers());
    call.put("array_of_addresses", contents.addresses());
    call.put(
        "array_of_datatypes",
        contents.parts().stream().mapToInt(part -> handleOfCopy(call, part)).toArray());
  }

  /**
   * Returns a handle for a type. A derived type is copied, since the program will free the handle.
   */
  static int handleOfCopy(Call call, TypeObject type) {
    if (Handles.isPredefined(type.handle)) {
      return type.handle;
    }
    TypeObject copy = new TypeObject(type.map, type.contents, type.kind);
    copy.isCommitted = type.isCommitted;
    return call.rank.handles.add(copy);
  }

  private static void matchSize(Call call) {
    call.put(
        "datatype",
        Stream.of("INTEGER", "REAL", "COMPLEX")
            .filter(family -> Abi.value("TYPECLASS_" + family) == call.integer("typeclass"))
            .flatMap(
                family ->
                    Abi.CONSTANTS.stream()
                        .filter(each -> each.name().equals("MPI_" + family + call.integer("size"))))
            .findFirst()
            .orElseThrow(
                () ->
                    MpiErrors.of(
                        "ARG",
                        "no type of that class has " + call.integer("size") + " bytes",
                        "Check both"))
            .value());
  }
}
