package org.fujizuka.mpi.internal.data;

/** The memory of another process. Its pieces are addresses and lengths side by side. */
public interface ForeignMemory {
  /** Fills the array, which is as long as the pieces together. */
  void read(long[] pieces, int count, byte[] into, int offset);

  void write(long[] pieces, int count, byte[] from, int offset);
}
