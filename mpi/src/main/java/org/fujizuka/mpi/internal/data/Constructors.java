package org.fujizuka.mpi.internal.data;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.internal.data.Derived.Field;
import org.jspecify.annotations.Nullable;

/** Makes derived datatypes. */
public final class Constructors {
  /** A type of absolute addresses may span a whole address space. */
  private static final double MAX_BYTES = 0x1p48;

  private Constructors() {}

  public static TypeMap vector(long count, long blockLength, long strideBytes, TypeMap old) {
    require(count >= 0 && blockLength >= 0, "a count or a block length is negative");
    return build(count, strideBytes, List.of(new Field(0, blockLength, old)));
  }

  public static TypeMap fields(int[] blockLengths, long[] offsets, List<Datatype> types) {
    require(
        blockLengths.length == offsets.length && offsets.length == types.size(),
        "its arrays differ in length");
    require(
        Arrays.stream(blockLengths).allMatch(length -> length >= 0), "a block length is negative");
    return build(
        1,
        0,
        IntStream.range(0, offsets.length)
            .mapToObj(i -> new Field(offsets[i], blockLengths[i], (TypeMap) types.get(i)))
            .toList());
  }

  public static TypeMap struct(int[] blockLengths, long[] offsets, List<Datatype> types) {
    TypeMap plain = fields(blockLengths, offsets, types);
    return resized(
        plain,
        plain.lowerBound(),
        Math.ceilDiv(plain.extent(), plain.alignment()) * plain.alignment());
  }

  public static TypeMap subarray(int[] sizes, int[] subsizes, int[] starts, TypeMap old) {
    require(
        sizes.length == subsizes.length && sizes.length == starts.length,
        "its arrays differ in length");
    TypeMap part = old;
    long strideBytes = old.extent();
    long offset = 0;
    for (int axis = sizes.length - 1; axis >= 0; axis--) {
      require(
          starts[axis] >= 0 && (long) starts[axis] + subsizes[axis] <= sizes[axis],
          "the subarray lies outside the array");
      part = vector(subsizes[axis], 1, strideBytes, part);
      offset += starts[axis] * strideBytes;
      strideBytes = Math.multiplyExact(strideBytes, sizes[axis]);
    }
    return resized(build(1, 0, List.of(new Field(offset, 1, part))), 0, strideBytes);
  }

  /** The same type, as a field that a C compiler aligns otherwise. */
  public static TypeMap aligned(TypeMap old, int alignment) {
    return bounded(old, old.lowerBound(), old.extent(), alignment);
  }

  public static TypeMap resized(TypeMap old, long lowerBound, long extent) {
    return bounded(old, lowerBound, extent, old.alignment());
  }

  private static TypeMap bounded(TypeMap old, long lowerBound, long extent, int alignment) {
    require(extent >= 0 && extent <= MAX_BYTES, "the extent is negative or over 256 TiB");
    return new Derived(
        1,
        0,
        List.of(new Field(0, 1, old)),
        old.size(),
        lowerBound,
        extent,
        old.firstByte(),
        old.spanBytes(1),
        old.runs(),
        old.isDense() && extent == old.size(),
        old.basic(),
        old.signature(),
        alignment);
  }

  private static TypeMap build(long repeats, long strideBytes, List<Field> given) {
    List<Field> fields = given.stream().filter(field -> repeats > 0 && field.count() > 0).toList();
    require(
        repeats
                    * fields.stream()
                        .mapToDouble(
                            field ->
                                (double) field.count()
                                    * Math.max(field.type().size(), field.type().extent()))
                        .sum()
                <= MAX_BYTES
            && Math.abs((double) repeats * strideBytes) <= MAX_BYTES,
        "it spans over 256 TiB");
    long bytes = 0;
    long runs = 0;
    boolean inOrder = true;
    Signature signature = Signature.EMPTY;
    for (Field field : fields) {
      inOrder &= field.type().isDense() && field.offset() == bytes;
      bytes += field.count() * field.type().size();
      runs += field.type().isDense() ? 1 : field.count() * field.type().runs();
      signature = signature.then(field.type().signature().times(field.count()));
    }
    long reach = fields.isEmpty() ? 0 : (repeats - 1) * strideBytes;
    long lowerBound = Math.min(0, reach) + least(fields, field -> field.type().lowerBound());
    long upperBound =
        Math.max(0, reach)
            + greatest(
                fields, field -> field.type().lowerBound() + field.count() * field.type().extent());
    boolean dense =
        inOrder
            && (repeats <= 1 || strideBytes == bytes)
            && upperBound - lowerBound == repeats * bytes;
    List<@Nullable Basic> basics =
        fields.stream().<@Nullable Basic>map(field -> field.type().basic()).distinct().toList();
    return new Derived(
        repeats,
        strideBytes,
        fields,
        repeats * bytes,
        lowerBound,
        upperBound - lowerBound,
        Math.min(0, reach) + least(fields, field -> field.type().firstByte()),
        Math.max(0, reach) + greatest(fields, field -> field.type().spanBytes(field.count())),
        dense ? 1 : repeats * runs,
        dense,
        basics.size() == 1 ? basics.getFirst() : null,
        signature.times(repeats),
        fields.stream().mapToInt(field -> field.type().alignment()).max().orElse(1));
  }

  private static long least(List<Field> fields, ToLongFunction<Field> within) {
    return fields.stream()
        .mapToLong(field -> field.offset() + within.applyAsLong(field))
        .min()
        .orElse(0);
  }

  private static long greatest(List<Field> fields, ToLongFunction<Field> within) {
    return fields.stream()
        .mapToLong(field -> field.offset() + within.applyAsLong(field))
        .max()
        .orElse(0);
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new MpiException("the datatype cannot be made: " + otherwise + " (MPI_ERR_TYPE)");
    }
  }
}
