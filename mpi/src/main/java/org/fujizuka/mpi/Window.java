package org.fujizuka.mpi;

/**
 * Memory that other ranks read and write. An access needs an epoch, from a fence or a lock, and has
 * finished at the next fence, flush or unlock. A displacement counts elements of the target's
 * window. Where no {@code layout} is given, the target's part is one piece.
 */
public interface Window {
  /** The kinds of lock. */
  enum Lock {
    SHARED,
    EXCLUSIVE
  }

  void put(Buffer origin, int target, long displacement);

  /** The target's part is as many elements of {@code layout} as the origin fills. */
  void put(Buffer origin, int target, long displacement, Datatype layout);

  void get(Buffer origin, int target, long displacement);

  void get(Buffer origin, int target, long displacement, Datatype layout);

  /** Atomic for each element, with a predefined operation. */
  void accumulate(Buffer origin, int target, long displacement, Op op);

  void accumulate(Buffer origin, int target, long displacement, Datatype layout, Op op);

  /** {@code MPI_Get_accumulate}, and with one element {@code MPI_Fetch_and_op}. */
  void getAccumulate(Buffer origin, Buffer result, int target, long displacement, Op op);

  void getAccumulate(
      Buffer origin, Buffer result, int target, long displacement, Datatype layout, Op op);

  void compareAndSwap(Buffer origin, Buffer compare, Buffer result, int target, long displacement);

  /** {@code MPI_Win_fence}. Collective. */
  void fence();

  void lock(Lock kind, int target);

  void unlock(int target);

  /**
   * {@code MPI_Win_lock_all}. Another rank's window is locked at its first access, which waits for
   * that.
   */
  void lockAll();

  void unlockAll();

  /** {@code MPI_Win_flush}, which also serves as {@code _flush_local} and {@code _sync}. */
  void flush(int target);

  void flushAll();

  Group group();

  /** {@code MPI_Win_free}. Collective. */
  void free();
}
