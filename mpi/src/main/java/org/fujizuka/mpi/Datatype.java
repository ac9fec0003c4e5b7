package org.fujizuka.mpi;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * What the elements of a {@link Buffer} are. A derived type is ready when made: there is nothing to
 * commit or free. Displacements and strides are in elements of the old type unless named bytes.
 */
public interface Datatype {
  Datatype BYTE = Providers.DATA.predefinedType("BYTE");

  /** {@code MPI_C_BOOL}: one byte, 0 or 1. */
  Datatype BOOLEAN = Providers.DATA.predefinedType("BOOLEAN");

  Datatype INT8 = Providers.DATA.predefinedType("INT8");
  Datatype SHORT = Providers.DATA.predefinedType("SHORT");
  Datatype INT = Providers.DATA.predefinedType("INT");
  Datatype LONG = Providers.DATA.predefinedType("LONG");
  Datatype UNSIGNED = Providers.DATA.predefinedType("UNSIGNED");
  Datatype UNSIGNED_LONG = Providers.DATA.predefinedType("UNSIGNED_LONG");
  Datatype FLOAT = Providers.DATA.predefinedType("FLOAT");
  Datatype DOUBLE = Providers.DATA.predefinedType("DOUBLE");
  Datatype FLOAT_COMPLEX = Providers.DATA.predefinedType("FLOAT_COMPLEX");
  Datatype DOUBLE_COMPLEX = Providers.DATA.predefinedType("DOUBLE_COMPLEX");

  /** {@code MPI_2INT}. This and the next four are a value and an {@code int}, laid out as in C. */
  Datatype INT_INT = Providers.DATA.predefinedType("INT_INT");

  Datatype SHORT_INT = Providers.DATA.predefinedType("SHORT_INT");
  Datatype LONG_INT = Providers.DATA.predefinedType("LONG_INT");
  Datatype FLOAT_INT = Providers.DATA.predefinedType("FLOAT_INT");
  Datatype DOUBLE_INT = Providers.DATA.predefinedType("DOUBLE_INT");

  /** {@code MPI_Type_size}: the bytes of data in one element. */
  long size();

  /** {@code MPI_Type_get_extent}: the bytes from one element to the next. */
  long extent();

  long lowerBound();

  static Datatype contiguous(long count, Datatype old) {
    return hvector(1, count, 0, old);
  }

  static Datatype vector(long count, long blockLength, long stride, Datatype old) {
    return hvector(count, blockLength, Math.multiplyExact(stride, old.extent()), old);
  }

  static Datatype hvector(long count, long blockLength, long strideBytes, Datatype old) {
    return Providers.DATA.vector(count, blockLength, strideBytes, old);
  }

  static Datatype indexed(int[] blockLengths, int[] displacements, Datatype old) {
    return hindexed(
        blockLengths,
        Arrays.stream(displacements).mapToLong(each -> each * old.extent()).toArray(),
        old);
  }

  static Datatype hindexed(int[] blockLengths, long[] displacementBytes, Datatype old) {
    return Providers.DATA.struct(
        blockLengths, displacementBytes, Collections.nCopies(blockLengths.length, old));
  }

  /**
   * {@code MPI_Type_create_struct}. As in every type, the extent is rounded up as a C compiler
   * would, unless a field has been resized.
   */
  static Datatype struct(int[] blockLengths, long[] displacementBytes, Datatype... types) {
    return Providers.DATA.struct(blockLengths, displacementBytes, List.of(types));
  }

  /** {@code MPI_Type_create_subarray} in C's order: the last index changes fastest. */
  static Datatype subarray(int[] sizes, int[] subsizes, int[] starts, Datatype old) {
    return Providers.DATA.subarray(sizes, subsizes, starts, old);
  }

  static Datatype resized(Datatype old, long lowerBoundBytes, long extentBytes) {
    return Providers.DATA.resized(old, lowerBoundBytes, extentBytes);
  }
}
