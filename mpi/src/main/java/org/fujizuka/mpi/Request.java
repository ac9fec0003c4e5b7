package org.fujizuka.mpi;

/**
 * A call that may not have finished. It belongs to the rank that started it, and is live until a
 * wait or a test reports its end, or it is freed.
 */
public interface Request {
  /** {@code MPI_Wait}. On a finished request it returns the same status again. */
  Status await();

  /** {@code MPI_Test}: handles control messages, and takes a little time if the answer is no. */
  boolean test();

  /**
   * {@code MPI_Cancel}: withdraws a receive that no message has matched. As in Open MPI, a send
   * goes on. Wait for the request afterwards; its status tells.
   */
  void cancel();

  /** {@code MPI_Request_free}: the call goes on, and nobody will wait for it. */
  void free();
}
