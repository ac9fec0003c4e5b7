package org.fujizuka.mpi.internal.data;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A derived datatype: some fields, repeated at a stride. It is never flattened. */
public record Derived(
    long repeats,
    long strideBytes,
    List<Field> fields,
    long size,
    long lowerBound,
    long extent,
    long firstByte,
    long endByte,
    long runs,
    boolean isDense,
    @Nullable Basic basic,
    Signature signature,
    int alignment,
    boolean hasSetLowerBound,
    boolean hasSetUpperBound)
    implements TypeMap {
  /** So many elements of a type, 1 or more, from an offset. */
  record Field(long offset, long count, TypeMap type) {}

  @Override
  public long spanBytes(long count) {
    return endByte + (count - 1) * extent;
  }

  @Override
  public void forEachRun(long origin, long count, Runs visitor) {
    if (isDense) {
      visitor.accept(origin, count * size);
      return;
    }
    for (long element = 0; element < count; element++) {
      for (long repeat = 0; repeat < repeats; repeat++) {
        for (Field field : fields) {
          field
              .type()
              .forEachRun(
                  origin + element * extent + repeat * strideBytes + field.offset(),
                  field.count(),
                  visitor);
        }
      }
    }
  }

  @Override
  public String toString() {
    return "a derived type";
  }
}
