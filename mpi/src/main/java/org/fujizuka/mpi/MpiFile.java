package org.fujizuka.mpi;

/**
 * MPI-IO: a file that a communicator has open. An offset counts the view's elements, at first
 * bytes. A read returns the bytes read. The methods that end in {@code All} are collective.
 */
public interface MpiFile extends AutoCloseable {
  /**
   * {@code MPI_File_set_view}: this rank sees the data of {@code layout}, repeated from a byte of
   * the file. Collective.
   */
  void setView(long displacementBytes, Datatype element, Datatype layout);

  long read(Buffer buffer);

  long readAt(long offset, Buffer buffer);

  long readAll(Buffer buffer);

  long readAtAll(long offset, Buffer buffer);

  void write(Buffer buffer);

  void writeAt(long offset, Buffer buffer);

  void writeAll(Buffer buffer);

  void writeAtAll(long offset, Buffer buffer);

  long position();

  void seek(long offset);

  /** In bytes. */
  long size();

  /** {@code MPI_File_set_size}. Collective. */
  void setSize(long bytes);

  /** Collective. */
  void sync();

  /** Collective. */
  @Override
  void close();
}
