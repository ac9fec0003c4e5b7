package org.fujizuka.bridge.calls;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.fujizuka.bridge.abi.Abi;
import org.fujizuka.bridge.handles.MpiErrors;
import org.fujizuka.bridge.handles.TypeObject;
import org.fujizuka.bridge.rank.Call;
import org.fujizuka.bridge.rank.CallTable;
import org.fujizuka.mpi.Datatype;

/** The calls that make derived datatypes. */
final class TypeConstructorCalls {
  private static final int FORTRAN_ORDER = Abi.value("ORDER_FORTRAN");

  private final Call call;

  // The arguments that have been read, in the order in which MPI_Type_get_contents lists them.
  private final IntArrayList integers = new IntArrayList();
  private final LongArrayList addresses = new LongArrayList();
  private final List<TypeObject> parts = new ArrayList<>();

  private TypeConstructorCalls(Call call) {
    this.call = call;
  }

  static void addTo(CallTable all) {
    add(
        all,
        "Type_contiguous",
        "CONTIGUOUS",
        it -> Datatype.contiguous(it.count("count"), it.old()));
    add(
        all,
        "Type_vector",
        "VECTOR",
        it ->
            Datatype.vector(
                it.count("count"), it.count("blocklength"), it.integer("stride"), it.old()));
    add(
        all,
        "Type_create_hvector Type_hvector",
        "HVECTOR",
        it ->
            Datatype.hvector(
                it.count("count"), it.count("blocklength"), it.address("stride"), it.old()));
    add(
        all,
        "Type_indexed",
        "INDEXED",
        it -> Datatype.indexed(it.lengths(), it.integers("array_of_displacements"), it.old()));
    add(
        all,
        "Type_create_indexed_block",
        "INDEXED_BLOCK",
        it -> Datatype.indexed(it.lengths(), it.integers("array_of_displacements"), it.old()));
    add(
        all,
        "Type_create_hindexed Type_hindexed",
        "HINDEXED",
        it -> Datatype.hindexed(it.lengths(), it.offsets(), it.old()));
    add(
        all,
        "Type_create_hindexed_block",
        "HINDEXED_BLOCK",
        it -> Datatype.hindexed(it.lengths(), it.offsets(), it.old()));
    add(all, "Type_create_struct Type_struct", "STRUCT", TypeConstructorCalls::struct);
    add(all, "Type_create_subarray", "SUBARRAY", TypeConstructorCalls::subarray);
    add(all, "Type_create_darray", "DARRAY", TypeConstructorCalls::darray);
    add(
        all,
        "Type_create_resized",
        "RESIZED",
        it -> Datatype.resized(it.old(), it.address("lb"), it.address("extent")));
    all.on(
        "Type_dup",
        call -> {
          TypeObject old = call.type("datatype");
          TypeObject copy =
              new TypeObject(
                  old.map,
                  new TypeObject.Contents(
                      Abi.value("COMBINER_DUP"), new int[0], new long[0], List.of(old)),
                  old.kind);
          copy.isCommitted = old.isCommitted;
          call.putNew("newtype", copy);
          AttributeCalls.copyAll(call.rank, old, copy);
        });
  }

  private static void add(
      CallTable all,
      String names,
      String combiner,
      Function<TypeConstructorCalls, Datatype> maker) {
    int number = Abi.value("COMBINER_" + combiner);
    all.on(
        names,
        call -> {
          TypeConstructorCalls it = new TypeConstructorCalls(call);
          Datatype map = maker.apply(it);
          call.putNew(
              "newtype",
              new TypeObject(
                  map,
                  new TypeObject.Contents(
                      number, it.integers.toIntArray(), it.addresses.toLongArray(), it.parts),
                  ""));
        });
  }

  private int integer(String name) {
    integers.add(call.integer(name));
    return call.integer(name);
  }

  private int count(String name) {
    call.count(name);
    return integer(name);
  }

  private long address(String name) {
    addresses.add(call.word(name));
    return call.word(name);
  }

  private int[] integers(String name) {
    int[] values = call.integers(name, call.count(call.has("ndims") ? "ndims" : "count"));
    integers.addElements(integers.size(), values);
    return values;
  }

  private int[] lengths() {
    int count = count("count");
    if (!call.has("blocklength")) {
      return integers("array_of_blocklengths");
    }
    int length = count("blocklength");
    return IntStream.range(0, count).map(_ -> length).toArray();
  }

  private long[] offsets() {
    addresses.addElements(0, call.numbers("array_of_displacements", call.count("count")));
    return addresses.toLongArray();
  }

  private Datatype old() {
    parts.add(call.type("oldtype"));
    return parts.getFirst().map;
  }

  private Datatype struct() {
    int[] lengths = lengths();
    long[] offsets = offsets();
    Arrays.stream(call.numbers("array_of_types", lengths.length))
        .forEach(
            handle -> parts.add(call.rank.handles.get(TypeObject.class, handle, "array_of_types")));
    return Datatype.struct(
        lengths, offsets, parts.stream().map(part -> part.map).toArray(Datatype[]::new));
  }

  /** Returns the axes, from the slowest to the fastest. */
  private int[] axes(int count) {
    boolean reversed = integer("order") == FORTRAN_ORDER;
    return IntStream.range(0, count).map(axis -> reversed ? count - 1 - axis : axis).toArray();
  }

  private Datatype subarray() {
    int count = count("ndims");
    List<int[]> arrays =
        Stream.of("array_of_sizes", "array_of_subsizes", "array_of_starts")
            .map(this::integers)
            .toList();
    int[] axes = axes(count);
    List<int[]> ordered =
        arrays.stream()
            .map(array -> Arrays.stream(axes).map(axis -> array[axis]).toArray())
            .toList();
    return Datatype.subarray(ordered.get(0), ordered.get(1), ordered.get(2), old());
  }

  private Datatype darray() {
    int size = count("size");
    int rank = count("rank");
    int count = count("ndims");
    int[] lengths = integers("array_of_gsizes");
    int[] ways = integers("array_of_distribs");
    int[] blocks = integers("array_of_dargs");
    int[] ranks = integers("array_of_psizes");
    if (rank >= size
        || Arrays.stream(ranks).anyMatch(each -> each < 1)
        || Arrays.stream(ranks).asDoubleStream().reduce(1, (a, b) -> a * b) != size) {
      throw MpiErrors.of(
          "ARG", "the grid of processes does not fit size and rank", "Correct array_of_psizes");
    }
    int[] axes = axes(count);
    Datatype type = old();
    for (int i = count - 1; i >= 0; i--) {
      int axis = axes[i];
      int here =
          rank / Arrays.stream(ranks, axis + 1, count).reduce(1, (a, b) -> a * b) % ranks[axis];
      int usual =
          ways[axis] == Abi.value("DISTRIBUTE_CYCLIC")
              ? 1
              : Math.ceilDiv(lengths[axis], ranks[axis]);
      int block =
          Math.max(
              1,
              blocks[axis] < 1 || ways[axis] == Abi.value("DISTRIBUTE_NONE")
                  ? usual
                  : blocks[axis]);
      int[] starts =
          LongStream.iterate(
                  (long) here * block,
                  at -> at < lengths[axis],
                  at -> at + (long) block * ranks[axis])
              .mapToInt(at -> (int) at)
              .toArray();
      int[] taken = Arrays.stream(starts).map(at -> Math.min(block, lengths[axis] - at)).toArray();
      type =
          Datatype.resized(Datatype.indexed(taken, starts, type), 0, lengths[axis] * type.extent());
    }
    return type;
  }
}
