package org.fujizuka.mpi.internal.data;

import java.lang.foreign.MemorySegment;
import org.fujizuka.mpi.Op;

/** A program's own operation. */
public record UserOperator(boolean isCommutative, Op.Combiner combiner) implements Operator {
  @Override
  public boolean accepts(TypeMap type) {
    return true;
  }

  @Override
  public void combine(MemorySegment left, MemorySegment right, long bytes, TypeMap type) {
    MemorySegment result = aligned(right, bytes);
    combiner.combine(aligned(left, bytes), result);
    right.copyFrom(result);
  }

  /** The library's own memory is a byte array, from which Java reads no wider number by default. */
  private static MemorySegment aligned(MemorySegment memory, long bytes) {
    return MemorySegment.ofArray(new long[(int) Math.ceilDiv(bytes, Long.BYTES)])
        .asSlice(0, bytes)
        .copyFrom(memory.asSlice(0, bytes));
  }

  @Override
  public String toString() {
    return isCommutative ? "a commutative user operation" : "a user operation";
  }
}
