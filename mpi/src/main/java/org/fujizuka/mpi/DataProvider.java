package org.fujizuka.mpi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The service that makes the datatypes, operations and blocks of this package. It lets the API stay
 * independent of the library's packages. Programs do not use it.
 */
public abstract class DataProvider {
  /** Where a buffer starts in the memory of a native process. */
  public interface Address {
    Address plus(long bytes);
  }

  protected DataProvider() {}

  /** Makes a buffer that lies in a native process. */
  protected static Buffer bufferAt(Address address, long count, Datatype type) {
    return Buffer.at(address, count, type);
  }

  /** Returns null unless the buffer lies in a native process. */
  protected static @Nullable Address addressOf(Buffer buffer) {
    return buffer.address();
  }

  protected abstract Datatype predefinedType(String name);

  protected abstract Datatype vector(long count, long blockLength, long strideBytes, Datatype old);

  protected abstract Datatype struct(int[] blockLengths, long[] offsets, List<Datatype> types);

  protected abstract Datatype subarray(int[] sizes, int[] subsizes, int[] starts, Datatype old);

  protected abstract Datatype resized(Datatype old, long lowerBound, long extent);

  /** Whether the type's elements follow each other with no gaps. */
  protected abstract boolean isDense(Datatype type);

  /** Whether all data of one element or more lies inside an array of so many bytes. */
  protected abstract boolean fits(Datatype type, long elements, long bytes);

  protected abstract Op predefinedOp(String name);

  protected abstract Op userOp(boolean commutative, Op.Combiner combiner);

  protected abstract Blocks evenBlocks(Buffer whole, int count);

  protected abstract Blocks displacedBlocks(Buffer whole, int[] counts, int[] displacements);

  protected abstract Blocks separateBlocks(List<Buffer> blocks);
}
