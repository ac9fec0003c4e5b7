package org.fujizuka.mpi.internal.data;

import it.unimi.dsi.fastutil.longs.LongArrays;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.DataProvider;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.MpiException;

/**
 * Where a buffer starts in a native process. The library reads and writes it there at the moments
 * when it would use an array.
 */
public record Foreign(ForeignMemory memory, long address) implements DataProvider.Address {

  private static final int PIECES_AT_ONCE = 1024;

  public Buffer buffer(long count, Datatype type) {
    return DataFactory.buffer(this, count, type);
  }

  @Override
  public Foreign plus(long bytes) {
    return new Foreign(memory, address + bytes);
  }

  byte[] read(Buffer buffer) {
    if (buffer.bytes() > Packing.MOST_REAL_BYTES) {
      throw new MpiException(
          "a message of "
              + buffer.bytes()
              + " bytes is more than is modelled (MPI_ERR_COUNT). Send pieces of under 2 GiB");
    }
    byte[] data = new byte[(int) buffer.bytes()];
    new Walk(data, false).over(buffer);
    return data;
  }

  void write(Buffer buffer, byte[] data) {
    new Walk(data, true).over(buffer);
  }

  /** Moves packed data, as far as it goes, in few calls. */
  private final class Walk implements TypeMap.Runs {
    private final byte[] data;
    private final boolean writes;
    private long[] pieces = new long[2];
    private int count;
    private int moved;
    private int listed;

    Walk(byte[] data, boolean writes) {
      this.data = data;
      this.writes = writes;
    }

    void over(Buffer buffer) {
      if (buffer.bytes() > 0) {
        long elements = Math.min(buffer.count(), Math.ceilDiv(data.length, buffer.type().size()));
        ((TypeMap) buffer.type()).forEachRun(address, elements, this);
        flush();
      }
    }

    @Override
    public void accept(long start, long bytes) {
      int length = (int) Math.min(bytes, data.length - listed);
      if (count > 0 && pieces[2 * count - 2] + pieces[2 * count - 1] == start) {
        pieces[2 * count - 1] += length;
      } else if (length > 0) {
        if (count == PIECES_AT_ONCE) {
          flush();
        }
        pieces = LongArrays.grow(pieces, 2 * count + 2);
        pieces[2 * count] = start;
        pieces[2 * count++ + 1] = length;
      }
      listed += length;
    }

    private void flush() {
      if (count > 0 && writes) {
        memory.write(pieces, count, data, moved);
      } else if (count > 0) {
        memory.read(pieces, count, data, moved);
      }
      moved = listed;
      count = 0;
    }
  }
}
