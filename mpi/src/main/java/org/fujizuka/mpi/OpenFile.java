package org.fujizuka.mpi;

/**
 * A file that one rank has open. A buffer that is only a size writes zeros, which take no memory
 * and no disk. Another node sees a write if it opens the file after a {@link #sync} or {@link
 * #close} here.
 */
public interface OpenFile extends AutoCloseable {
  /**
   * Reads at the position and moves it on. Returns the bytes read, which are fewer at the file's
   * end.
   */
  long read(Buffer buffer);

  long readAt(long offset, Buffer buffer);

  /** Writes at the position and moves it on. */
  void write(Buffer buffer);

  void writeAt(long offset, Buffer buffer);

  long position();

  void seek(long offset);

  long size();

  void truncate(long size);

  /** {@code fsync}: on the second layer, waits until FEFS has what this node wrote. */
  void sync();

  /** Takes the file's one advisory lock, unless another holds it. */
  boolean tryLock();

  void unlock();

  /**
   * Waits like {@link #sync}, unless {@code async-close} is on. A rank's end closes what it left
   * open.
   */
  @Override
  void close();
}
