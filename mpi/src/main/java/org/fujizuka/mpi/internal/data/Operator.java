package org.fujizuka.mpi.internal.data;

import java.lang.foreign.MemorySegment;
import org.fujizuka.mpi.Op;

/** The library's side of an {@link Op}. */
public sealed interface Operator extends Op permits Predefined, UserOperator {
  boolean isCommutative();

  boolean accepts(TypeMap type);

  /** Sets {@code right} to {@code left} op {@code right}. Both hold so many packed bytes. */
  void combine(MemorySegment left, MemorySegment right, long bytes, TypeMap type);
}
