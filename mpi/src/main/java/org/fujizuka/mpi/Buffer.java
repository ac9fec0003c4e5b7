package org.fujizuka.mpi;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a message is sent from or received into: an array, or only a size. The times are the same
 * either way. Data moves only when both ends have an array; otherwise the receiver's is left as it
 * is.
 */
public final class Buffer {
  private static final long MAX_BYTES = 1L << 46;
  private static final long MAX_REAL_BYTES = Integer.MAX_VALUE - 8;

  private final long bytes;
  private final @Nullable MemorySegment memory;

  private Buffer(long bytes, @Nullable MemorySegment memory) {
    this.bytes = bytes;
    this.memory = memory;
  }

  /** A buffer with no contents, which takes no memory. At most 64 TiB. */
  public static Buffer ofSize(long bytes) {
    if (bytes < 0 || bytes > MAX_BYTES) {
      throw new MpiException("a buffer has 0 bytes to 64 TiB, not " + bytes + " bytes");
    }
    return new Buffer(bytes, null);
  }

  /** A view of memory of less than 2 GiB. */
  public static Buffer of(MemorySegment memory) {
    if (memory.byteSize() > MAX_REAL_BYTES) {
      throw new MpiException(
          "a buffer with contents must be under 2 GiB; use Buffer.ofSize for "
              + memory.byteSize()
              + " bytes");
    }
    return new Buffer(memory.byteSize(), memory);
  }

  public static Buffer of(byte[] array) {
    return of(MemorySegment.ofArray(array));
  }

  public static Buffer of(int[] array) {
    return of(MemorySegment.ofArray(array));
  }

  public static Buffer of(long[] array) {
    return of(MemorySegment.ofArray(array));
  }

  public static Buffer of(float[] array) {
    return of(MemorySegment.ofArray(array));
  }

  public static Buffer of(double[] array) {
    return of(MemorySegment.ofArray(array));
  }

  /** A view of part of this buffer. Both arguments are in bytes. */
  public Buffer slice(long offsetBytes, long lengthBytes) {
    Objects.checkFromIndexSize(offsetBytes, lengthBytes, bytes);
    return new Buffer(
        lengthBytes, memory == null ? null : memory.asSlice(offsetBytes, lengthBytes));
  }

  public long bytes() {
    return bytes;
  }

  /** The contents, or null for a buffer that is only a size. */
  public @Nullable MemorySegment memory() {
    return memory;
  }
}
