package org.fujizuka.mpi.internal.data;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.MpiException;
import org.jspecify.annotations.Nullable;

/** Moves a buffer's data to and from a form with no gaps. It takes no virtual time. */
public final class Packing {
  /** The longest array that a JVM makes. */
  public static final int MOST_REAL_BYTES = Integer.MAX_VALUE - 8;

  private Packing() {}

  /** Checks a buffer that a call needs: it must be neither null nor {@code MPI_IN_PLACE}. */
  @SuppressWarnings("ReferenceEquality")
  public static Buffer required(@Nullable Buffer buffer) {
    if (buffer == null) {
      throw new NullPointerException("the buffer is null (MPI_ERR_BUFFER)");
    }
    if (buffer == Buffer.IN_PLACE) {
      throw new MpiException("MPI_IN_PLACE is not allowed here (MPI_ERR_BUFFER). Pass a buffer");
    }
    return buffer;
  }

  public static boolean isDense(Buffer buffer) {
    return ((TypeMap) buffer.type()).isDense();
  }

  /** Whether the buffer has data, and is not only a size. */
  public static boolean hasContents(Buffer buffer) {
    return buffer.memory() != null || DataFactory.foreignOf(buffer) != null;
  }

  /** The pieces that packing has to visit, or 0 if there is nothing to pack. */
  public static long runs(Buffer buffer) {
    return isDense(buffer) ? 0 : buffer.count() * ((TypeMap) buffer.type()).runs();
  }

  /** Allocates a buffer, which has contents if {@code real} is set and is only a size otherwise. */
  public static Buffer allocate(long bytes, boolean real) {
    if (real && bytes > MOST_REAL_BYTES) {
      throw new MpiException(
          "a collective with contents moves under 2 GiB; use Buffer.ofSize for "
              + bytes
              + " bytes");
    }
    return real ? Buffer.of(new byte[(int) bytes]) : Buffer.ofSize(bytes);
  }

  /** A copy of the data, or null if there is only a size. */
  public static byte @Nullable [] read(Buffer buffer) {
    MemorySegment memory = buffer.memory();
    if (memory == null) {
      Foreign place = DataFactory.foreignOf(buffer);
      return place == null ? null : place.read(buffer);
    }
    requireUsable(memory, false);
    ByteBuffer packed = ByteBuffer.allocate(Math.toIntExact(buffer.bytes()));
    ((TypeMap) buffer.type())
        .forEachRun(
            0,
            buffer.count(),
            (offset, bytes) -> {
              MemorySegment.copy(
                  memory,
                  ValueLayout.JAVA_BYTE,
                  offset,
                  packed.array(),
                  packed.position(),
                  (int) bytes);
              packed.position(packed.position() + (int) bytes);
            });
    return packed.array();
  }

  /** Fills the buffer from its start, as far as the data goes. */
  public static void write(Buffer buffer, byte @Nullable [] data) {
    MemorySegment memory = buffer.memory();
    Foreign place = DataFactory.foreignOf(buffer);
    if (data != null && place != null) {
      place.write(buffer, data);
    }
    if (data == null || memory == null) {
      return;
    }
    requireUsable(memory, true);
    ByteBuffer packed = ByteBuffer.wrap(data);
    ((TypeMap) buffer.type())
        .forEachRun(
            0,
            buffer.count(),
            (offset, bytes) -> {
              int length = (int) Math.min(bytes, packed.remaining());
              MemorySegment.copy(
                  data, packed.position(), memory, ValueLayout.JAVA_BYTE, offset, length);
              packed.position(packed.position() + length);
            });
  }

  public static void copy(Buffer from, Buffer to) {
    if (hasContents(to)) {
      write(to, read(from));
    }
  }

  /** The same data with no gaps, copied only if need be. */
  public static Buffer dense(Buffer buffer) {
    return isDense(buffer) ? buffer : packed(buffer);
  }

  /** A copy with no gaps. */
  public static Buffer packed(Buffer buffer) {
    byte[] data = read(buffer);
    return data == null ? Buffer.ofSize(buffer.bytes()) : Buffer.of(data);
  }

  /** The library may get to a program's memory long after the call that named it. */
  static void requireUsable(MemorySegment memory, boolean toWrite) {
    if (!memory.scope().isAlive() || (toWrite && memory.isReadOnly())) {
      throw new MpiException(
          "a buffer or window is "
              + (memory.scope().isAlive() ? "read-only" : "closed")
              + " (MPI_ERR_BUFFER). Keep it open and writable until MPI has finished with it");
    }
  }
}
