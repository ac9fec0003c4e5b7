package org.fujizuka.mpi;

import java.lang.foreign.MemorySegment;
import org.fujizuka.mpi.internal.data.Predefined;
import org.fujizuka.mpi.internal.data.UserOperator;

/** What a reduction does to two elements. */
public interface Op {
  Op MAX = Predefined.MAX;
  Op MIN = Predefined.MIN;
  Op SUM = Predefined.SUM;
  Op PROD = Predefined.PROD;
  Op LAND = Predefined.LAND;
  Op LOR = Predefined.LOR;
  Op LXOR = Predefined.LXOR;
  Op BAND = Predefined.BAND;
  Op BOR = Predefined.BOR;
  Op BXOR = Predefined.BXOR;
  Op MAXLOC = Predefined.MAXLOC;
  Op MINLOC = Predefined.MINLOC;

  /** For one-sided calls only: the origin's value. */
  Op REPLACE = Predefined.REPLACE;

  /** For one-sided calls only: the target's value. */
  Op NO_OP = Predefined.NO_OP;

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
    return new UserOperator(commutative, combiner);
  }
}
