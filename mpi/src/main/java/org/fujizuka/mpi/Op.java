package org.fujizuka.mpi;

import java.lang.foreign.MemorySegment;

/** What a reduction does to two elements. */
public interface Op {
  Op MAX = Providers.DATA.predefinedOp("MAX");
  Op MIN = Providers.DATA.predefinedOp("MIN");
  Op SUM = Providers.DATA.predefinedOp("SUM");
  Op PROD = Providers.DATA.predefinedOp("PROD");
  Op LAND = Providers.DATA.predefinedOp("LAND");
  Op LOR = Providers.DATA.predefinedOp("LOR");
  Op LXOR = Providers.DATA.predefinedOp("LXOR");
  Op BAND = Providers.DATA.predefinedOp("BAND");
  Op BOR = Providers.DATA.predefinedOp("BOR");
  Op BXOR = Providers.DATA.predefinedOp("BXOR");
  Op MAXLOC = Providers.DATA.predefinedOp("MAXLOC");
  Op MINLOC = Providers.DATA.predefinedOp("MINLOC");

  /** For one-sided calls only: the origin's value. */
  Op REPLACE = Providers.DATA.predefinedOp("REPLACE");

  /** For one-sided calls only: the target's value. */
  Op NO_OP = Providers.DATA.predefinedOp("NO_OP");

  /** A program's own operation, which must be associative and must not call MPI. */
  @FunctionalInterface
  interface Combiner {
    /**
     * Sets each element of {@code right} to {@code left} op {@code right}. Both hold whole
     * elements, packed with no gaps, and are aligned for any type.
     */
    void combine(MemorySegment left, MemorySegment right);
  }

  /** {@code MPI_Op_create}. One that is not commutative is applied in the order of the ranks. */
  static Op of(boolean commutative, Combiner combiner) {
    return Providers.DATA.userOp(commutative, combiner);
  }
}
