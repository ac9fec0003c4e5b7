package org.fujizuka.bridge.calls;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.fujizuka.bridge.handles.MpiErrors;
import org.fujizuka.bridge.handles.OpObject;
import org.fujizuka.bridge.handles.TypeObject;
import org.fujizuka.bridge.rank.Call;
import org.fujizuka.bridge.rank.CallTable;
import org.fujizuka.bridge.rank.NativeRank;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.internal.data.Basic;
import org.fujizuka.mpi.internal.data.Operator;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.data.Predefined;
import org.fujizuka.mpi.internal.data.TypeMap;

/** The calls on reduction operations, and how the library applies one that the process defines. */
final class OpCalls {
  private static final int ALIGNMENT = 64;

  private OpCalls() {}

  static void addTo(CallTable all) {
    all.on(
        "Op_create",
        call ->
            call.putNew(
                "op", new OpObject(null, call.word("user_fn"), call.integer("commute") != 0)));
    all.on(
        "Op_free",
        call -> {
          call.object(OpObject.class, "op");
          call.clear("op");
        });
    all.on(
        "Op_commutative",
        call -> call.put("commute", call.object(OpObject.class, "op").commutative()));
    all.on("Reduce_local", OpCalls::reduceLocally);
  }

  /**
   * Returns the type that a reduction works on. For a pair, that is the library's own type, which
   * counts its padding as data.
   */
  static Datatype elementsOf(Call call, String name) {
    TypeObject type = call.type(name);
    Predefined op = call.object(OpObject.class, "op").predefined();
    return op != null && !type.isWide() && type.kind.endsWith("_INT")
        ? Basic.valueOf(type.kind)
        : type.committed();
  }

  /** Returns the call's operation in the form that the library needs for the call's datatype. */
  static Op of(Call call) {
    OpObject op = call.object(OpObject.class, "op");
    TypeObject type = call.type("datatype");
    if (op.predefined() != null && !type.hasWide()) {
      return op.predefined();
    } else if (op.predefined() != null
        && (!type.isWide()
            || !op.predefined()
                .name()
                .matches(
                    type.kind.endsWith("_INT")
                        ? "M..LOC"
                        : type.kind.endsWith("COMPLEX") ? "SUM|PROD" : "SUM|PROD|MAX|MIN"))) {
      throw MpiErrors.of(
          "OP",
          op.predefined()
              + " is not defined on "
              + (type.isWide() ? type.origin().name : "a derived type"),
          "Choose another operation or type");
    }
    return Op.of(op.commutative(), (left, right) -> combine(op, call, type, left, right));
  }

  /**
   * Copies both operands into the process in the datatype's layout, and lets the process combine
   * them.
   */
  private static void combine(
      OpObject op, Call call, TypeObject type, MemorySegment left, MemorySegment right) {
    NativeRank rank = call.rank;
    long count = left.byteSize() / Math.max(1, type.map.size());
    long first =
        Math.floorDiv(Math.min(type.map.firstByte(), type.map.lowerBound()), ALIGNMENT) * ALIGNMENT;
    long span =
        Math.ceilDiv(
                Math.max(
                        type.map.spanBytes(count),
                        type.map.lowerBound() + count * type.map.extent())
                    - first,
                ALIGNMENT)
            * ALIGNMENT;
    long cells = rank.scratch(ALIGNMENT + 2 * span);
    long in = cells + ALIGNMENT - first;
    Buffer result = call.at(in + span, count, type.map);
    Packing.write(call.at(in, count, type.map), left.toArray(ValueLayout.JAVA_BYTE));
    Packing.write(result, right.toArray(ValueLayout.JAVA_BYTE));
    rank.memory.putNumbers(cells, Long.BYTES, count, type.handle);
    rank.clock.whileFrozen(
        () -> {
          if (op.predefined() == null) {
            rank.upcall(op.value(), in, in + span, cells, cells + Long.BYTES);
          } else {
            rank.upcall(
                rank.wideCombiner(), in, in + span, count, type.origin().handle, op.value());
          }
        });
    right.copyFrom(MemorySegment.ofArray(requireNonNull(Packing.read(result))));
  }

  private static void reduceLocally(Call call) {
    TypeMap type = (TypeMap) elementsOf(call, "datatype");
    Operator operator = (Operator) of(call);
    if (!operator.accepts(type)) {
      throw MpiErrors.of(
          "OP", operator + " is not defined on " + type, "Choose another operation or type");
    }
    Buffer result = call.at(call.word("inoutbuf"), call.count("count"), type);
    byte[] left =
        requireNonNull(Packing.read(call.at(call.word("inbuf"), call.count("count"), type)));
    byte[] right = requireNonNull(Packing.read(result));
    operator.combine(MemorySegment.ofArray(left), MemorySegment.ofArray(right), right.length, type);
    Packing.write(result, right);
  }
}
